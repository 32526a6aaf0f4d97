// What passes between the page and its worker.

import type * as shoal from "../module/shoal.js";

export interface Catalog {
  engine: shoal.EngineInfo;
  schema: shoal.SectionSchema[];
  scenes: shoal.BuiltinScene[];
}

export interface RunningScene {
  text: string;
  description: shoal.SceneDescription;
}

export type Tool = "look" | "attract" | "repel" | "add" | "erase";

export interface Cursor {
  /** "look" unless a brush is held down. */
  tool: Tool;
  /** At the depth of the point that the camera looks at. */
  position: shoal.Vec3;
  radius: number;
  /** A unit vector from the eye. */
  direction: shoal.Vec3;
}

export interface FrameRequest {
  /** Of playback. Zero when paused. */
  seconds: number;
  aspect: number;
  cursor?: Cursor;
}

export interface Flock {
  name: string;
  color: shoal.Vec3;
  /** The keys of its model's levels of detail. Empty for dots. */
  model: number[];
  instances: shoal.Instances;
}

export interface Frame {
  info: shoal.Info;
  camera: shoal.Camera;
  look: shoal.Look;
  flocks: Flock[];
  obstacles: (Omit<shoal.Obstacle, "mesh"> & { mesh: number })[];
  /** Those that the frame before did not use. */
  newMeshes: shoal.Mesh[];
  /** The playback seconds that it advanced by, which are fewer than asked if steps are slow. */
  seconds: number;
  isWarmingUp: boolean;
  /** Only when paused. */
  hash?: string;
}

export function meshKeysOf(frame: Pick<Frame, "flocks" | "obstacles">): Set<number> {
  const { flocks, obstacles } = frame;
  return new Set([...flocks.flatMap(({ model }) => model), ...obstacles.map(({ mesh }) => mesh)]);
}

export type Reply = { result: unknown } | { error: string; isFatal: boolean };
