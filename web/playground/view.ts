// The scene's camera, fitted to the screen and moved by the user.

import type { Camera, Info, Vec3 } from "../module/shoal.js";
import type { Cursor, Tool } from "./protocol.js";
import { clamp, cross, rotated, scaled, sum, unit } from "./vectors.js";

const UP: Vec3 = [0, 1, 0];
const MAX_PITCH = 1.5;

/** A wide 2D world is turned on its side to fill a tall screen. */
function isTurned({ dimensions, size }: Info, aspect: number): boolean {
  return dimensions === 2 && aspect < 0.85 && size[0] > size[1];
}

/** Turned about the point that it looks at, by angles in radians. */
export function orbited(camera: Camera, yaw: number, pitch: number): Camera {
  const forward = rotated(rotated(camera.forward, camera.right, pitch), UP, yaw);
  const right = rotated(camera.right, UP, yaw);
  const eye = sum(camera.eye, scaled(camera.distance, sum(camera.forward, scaled(-1, forward))));
  return { ...camera, eye, right, up: cross(right, forward), forward };
}

/** Lengths on the screen are in image heights, from its center, with +y up. */
export class View {
  #yaw = 0;
  #pitch = 0;
  #zoom = 1;
  /** Along the camera's right and up, in image heights at a zoom of 1. */
  #pan: [number, number] = [0, 0];

  reset(): void {
    [this.#yaw, this.#pitch, this.#zoom, this.#pan] = [0, 0, 1, [0, 0]];
  }

  orbit(x: number, y: number): void {
    this.#yaw -= 2.5 * x;
    this.#pitch = clamp(this.#pitch + 2.5 * y, -MAX_PITCH, MAX_PITCH);
  }

  pan(x: number, y: number): void {
    this.#pan = [this.#pan[0] - x / this.#zoom, this.#pan[1] - y / this.#zoom];
  }

  zoom(factor: number): void {
    this.#zoom = clamp(this.#zoom * factor, 0.2, 30);
  }

  /** The shape of image to ask the scene's camera for. Scenes are composed for wide ones. */
  static aspectFor(info: Info | undefined, aspect: number): number {
    if (info?.dimensions !== 2) return Math.max(aspect, 1);
    return isTurned(info, aspect) ? 1 / aspect : aspect;
  }

  apply(camera: Camera, info: Info, aspect: number): Camera {
    return info.dimensions === 2 ? this.#flat(camera, info, aspect) : this.#solid(camera, aspect);
  }

  #flat(camera: Camera, info: Info, aspect: number): Camera {
    let { right, up, focal } = camera;
    let [width, height] = info.size;
    if (isTurned(info, aspect)) {
      [right, up, focal] = [scaled(-1, up), right, focal * aspect];
      [width, height] = [height, width];
    }
    // A wrapping world has no edge worth seeing, so it covers the screen.
    if (info.boundary === "wrap") focal = Math.max(focal, 1 / height, aspect / width);
    const eye = sum(
      camera.eye,
      scaled(this.#pan[0] / focal, right),
      scaled(this.#pan[1] / focal, up),
    );
    return { ...camera, eye, right, up, focal: focal * this.#zoom };
  }

  #solid(camera: Camera, aspect: number): Camera {
    const focal = camera.focal * clamp(1.1 * aspect, 0.55, 1);
    const elevation = Math.asin(clamp(camera.forward[1], -1, 1));
    const pitch = this.#pitch && clamp(elevation + this.#pitch, -MAX_PITCH, MAX_PITCH) - elevation;
    const { eye: turned, right, up, forward } = orbited(camera, this.#yaw, pitch);
    const height = camera.distance / focal;
    const distance = camera.distance / this.#zoom;
    const eye = sum(
      turned,
      scaled(this.#pan[0] * height, right),
      scaled(this.#pan[1] * height, up),
      scaled(camera.distance - distance, forward),
    );
    return { eye, right, up, forward, focal, distance };
  }
}

export interface Pointer {
  tool: Tool;
  x: number;
  y: number;
  radius: number;
}

/** Where a pointer is in the world. */
export function cursorOf({ tool, x, y, radius }: Pointer, camera: Camera, info: Info): Cursor {
  const isFlat = info.dimensions === 2;
  const height = (isFlat ? 1 : camera.distance) / camera.focal;
  const across = sum(scaled(x * height, camera.right), scaled(y * height, camera.up));
  const ray = sum(across, scaled(camera.distance, camera.forward));
  const position = sum(camera.eye, ray);
  if (isFlat) position[2] = 0;
  return {
    tool,
    position,
    radius: radius * height,
    direction: isFlat ? camera.forward : unit(ray),
  };
}
