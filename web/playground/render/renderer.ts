// Draws a frame with WebGL2: shadows, obstacles, models, the backdrop, trails and dots.

import type { Camera, Mesh, Vec3 } from "../../module/shoal.js";
import { type Flock, type Frame, meshKeysOf } from "../protocol.js";
import { cross, dot, positionOf, scaled, sum, unit } from "../vectors.js";
import { GpuAgents, GpuMesh } from "./geometry.js";
import { Programs, type Uniforms } from "./programs.js";
import { createNoise, createShadowMap, SHADOW_SIZE, UNITS } from "./textures.js";
import { Trails } from "./trails.js";

/** A species takes the finest level of detail that is within both of these. */
const MAX_TRIANGLES = 1_200_000;
const MIN_PIXELS = [70, 14, 0];
/** All agents together may cover the image this many times, so that no scene can stall the GPU. */
const MAX_OVERDRAW = 400;

const FLOOR: Mesh = {
  positions: Float32Array.of(-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1),
  normals: Float32Array.of(0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0),
  colors: new Float32Array(),
  indices: Uint32Array.of(0, 1, 2, 0, 2, 3),
  vertexCount: 4,
  poseCount: 1,
  key: -1,
};

/** All that is lost with the context. */
function createResources(gl: WebGL2RenderingContext) {
  createNoise(gl);
  return {
    programs: new Programs(gl),
    shadowMap: createShadowMap(gl),
    trails: new Trails(gl),
    noVertices: gl.createVertexArray(),
    meshes: new Map<Mesh, GpuMesh>(),
    agents: [] as GpuAgents[],
    uploaded: undefined as Frame | undefined,
  };
}

export class Renderer {
  /** The fraction of `MAX_TRIANGLES` that this GPU has time for. */
  detail = 1;

  readonly #gl: WebGL2RenderingContext;
  #gpu: ReturnType<typeof createResources>;
  readonly #meshes = new Map([[FLOOR.key, FLOOR]]);

  constructor(canvas: HTMLCanvasElement) {
    const gl = canvas.getContext("webgl2", { alpha: false, powerPreference: "high-performance" });
    if (!gl) throw new Error("This browser has no WebGL2, which the playground needs.");
    this.#gl = gl;
    this.#gpu = createResources(gl);
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.#gpu = createResources(gl);
    });
  }

  /** Call with every frame, as each mesh is sent only once. */
  receive(frame: Frame): void {
    for (const mesh of frame.newMeshes) this.#meshes.set(mesh.key, mesh);
    const used = meshKeysOf(frame).add(FLOOR.key);
    for (const key of this.#meshes.keys()) if (!used.has(key)) this.#meshes.delete(key);
    for (const [mesh, gpuMesh] of this.#gpu.meshes) {
      if (this.#meshes.get(mesh.key) === mesh) continue;
      gpuMesh.dispose();
      this.#gpu.meshes.delete(mesh);
    }
  }

  draw(frame: Frame, camera: Camera, pixelRatio: number): void {
    const gl = this.#gl;
    if (gl.isContextLost()) return;
    this.#upload(frame);
    const { programs, shadowMap, trails, noVertices } = this.#gpu;
    const { info, look } = frame;
    const isFlat = info.dimensions === 2;
    const obstacles = withFloor(frame);
    const hasShadows =
      !isFlat && look.style !== "dark" && look.sun[1] > 0.1 && obstacles.length > 0;
    const defines = {
      FLAT: isFlat,
      SKY: look.style === "sky",
      UNDERWATER: look.style === "underwater",
    };
    programs.uniforms = uniformsOf(frame, camera, [gl.drawingBufferWidth, gl.drawingBufferHeight]);
    programs.uniforms.pixelRatio = pixelRatio;

    gl.disable(gl.BLEND);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.depthMask(true);
    if (hasShadows) {
      programs.defines = { ...defines, SHADOWS: false, CASTING: true };
      gl.bindFramebuffer(gl.FRAMEBUFFER, shadowMap);
      gl.viewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      const casts = ({ isContainer, finish, mesh }: Frame["obstacles"][number]) =>
        !isContainer && finish !== "water" && mesh !== FLOOR.key;
      this.#drawObstacles(obstacles.filter(casts));
      this.#drawModels(frame, () => 0);
      gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    }

    programs.defines = { ...defines, SHADOWS: hasShadows, CASTING: false };
    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    this.#drawObstacles(obstacles);
    programs.use("backdrop");
    gl.bindVertexArray(noVertices);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    if (isFlat) gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.CULL_FACE); // Wings and fins have each triangle in both windings.
    this.#drawModels(
      frame,
      (flock) => gl.drawingBufferHeight * largestOnScreen(flock, camera, isFlat),
    );
    gl.disable(gl.CULL_FACE);
    if (!isFlat) this.#drawDots(frame, true);

    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(false);
    if (look.hasEdges) {
      programs.use("edges");
      gl.bindVertexArray(noVertices);
      gl.drawArrays(gl.LINES, 0, 24);
    }
    if (look.trails > 0) {
      programs.use("trails");
      trails.draw();
    }
    this.#drawDots(frame, false);
  }

  #upload(frame: Frame): void {
    const gpu = this.#gpu;
    if (gpu.uploaded === frame) return;
    gpu.uploaded = frame;
    gpu.trails.update(frame);
    for (const [k, { instances }] of frame.flocks.entries()) {
      gpu.agents[k] ??= new GpuAgents(this.#gl);
      gpu.agents[k].update(instances);
    }
  }

  #mesh(key: number): GpuMesh | undefined {
    const mesh = this.#meshes.get(key);
    if (!mesh) return undefined;
    const gpuMesh = this.#gpu.meshes.get(mesh) ?? new GpuMesh(this.#gl, mesh);
    this.#gpu.meshes.set(mesh, gpuMesh);
    return gpuMesh;
  }

  #drawObstacles(obstacles: Frame["obstacles"]): void {
    for (const { mesh, transform, color, finish, isContainer } of obstacles) {
      const defines = {
        ROCK: finish === "rock",
        WATER: finish === "water",
        HOLDOUT: finish === "holdout",
      };
      this.#gpu.programs.use("obstacle", defines, { transform, color, isContainer: +isContainer });
      this.#mesh(mesh)?.draw();
    }
  }

  #drawModels(frame: Frame, pixelsOf: (flock: Flock) => number): void {
    for (const [k, flock] of frame.flocks.entries()) {
      const { count } = flock.instances;
      if (count === 0 || flock.model.length === 0) continue;
      const pixels = pixelsOf(flock);
      const budget =
        (this.detail * MAX_TRIANGLES * Math.max(count / frame.info.agents, 0.02)) / count;
      const levels = flock.model.map((key) => this.#mesh(key));
      const suits = (mesh: GpuMesh | undefined, level: number) =>
        mesh && mesh.triangles <= budget && pixels >= (MIN_PIXELS[level] ?? 0);
      const mesh = levels.find(suits) ?? levels.at(-1);
      if (!mesh) continue;
      this.#gpu.programs.use("model", {}, { vertexCount: mesh.vertexCount });
      mesh.draw(this.#gpu.agents[k]);
    }
  }

  /** In 3D their opaque cores go first, to hide the halos behind them. */
  #drawDots(frame: Frame, onlyCores: boolean): void {
    for (const [k, { model, instances }] of frame.flocks.entries()) {
      if (instances.count === 0 || model.length > 0) continue;
      this.#gpu.programs.use("dots", { CORES: onlyCores });
      this.#gpu.agents[k]?.drawPoints();
    }
  }
}

function withFloor({ obstacles, look, info }: Frame): Frame["obstacles"] {
  if (!Number.isFinite(look.floor) || info.dimensions === 2) return obstacles;
  const side = Math.min(look.visibility * 2, 100 * Math.hypot(...info.size));
  const [x, , z] = sum(info.center, scaled(-1, info.origin));
  const transform = [side, 0, 0, x, 0, side, 0, look.floor, 0, 0, side, z];
  const floor = { name: "", mesh: FLOOR.key, transform, color: look.floorColor, index: -1 };
  return [...obstacles, { ...floor, finish: "matte", isContainer: false }];
}

/** The length of the largest of a sample of agents, in image heights. */
function largestOnScreen({ instances }: Flock, camera: Camera, isFlat: boolean): number {
  const { count, transforms } = instances;
  let largest = 0;
  for (let k = 0; k < count; k += Math.ceil(count / 64)) {
    const length = Math.hypot(...[0, 4, 8].map((row) => transforms[12 * k + row] ?? 0));
    const depth = dot(sum(positionOf(transforms, k), scaled(-1, camera.eye)), camera.forward);
    largest = Math.max(largest, (length * camera.focal) / (isFlat ? 1 : depth));
  }
  return largest;
}

function uniformsOf({ info, look }: Frame, camera: Camera, resolution: [number, number]): Uniforms {
  const { style, hasEdges, ...lighting } = look;
  const side: Vec3 = Math.abs(look.sun[1]) > 0.99 ? [1, 0, 0] : unit(cross([0, 1, 0], look.sun));
  return {
    ...UNITS,
    ...lighting,
    ...camera,
    resolution,
    time: info.time,
    near: camera.distance / 100,
    extinction: 3 / look.visibility,
    boxCenter: sum(info.center, scaled(-1, info.origin)),
    boxSize: info.size,
    wraps: +(info.boundary === "wrap"),
    isBounded: +(info.boundary !== "open"),
    sunAxes: [...side, ...cross(look.sun, side), ...scaled(-1, look.sun)],
    maxPixels: Math.sqrt((MAX_OVERDRAW * resolution[0] * resolution[1]) / Math.max(info.agents, 1)),
  };
}
