// What a simulation returns. Units are meters and seconds, +y is up, and colors are linear RGB.

import type { Vec3 } from "./struct.js";

export interface Info {
  /** Since the end of the warm-up. */
  time: number;
  /** The length of a step. */
  step: number;
  /** The scene's `time.speed`: simulated seconds in a second of playback. */
  speed: number;
  /** What drawing is relative to. It is zero unless the world is far from zero for its size. */
  origin: Vec3;
  /** Of the world's box. */
  center: Vec3;
  size: Vec3;
  steps: number;
  agents: number;
  simd: string;
  threads: number;
  dimensions: number;
  boundary: "walls" | "wrap" | "open";
  speciesCount: number;
}

export interface Neighbor {
  id: number;
  distance: number;
  /** From the point to the agent. */
  offset: Vec3;
}

export interface Hit {
  kind: "agent" | "obstacle";
  /** Of the agent. */
  id: number;
  /** Its name, or "". */
  obstacle: string;
  distance: number;
  point: Vec3;
  normal: Vec3;
}

export type EventKind = "born" | "died" | "caught" | "touched" | "landed";

export interface AgentEvent {
  /** At the end of its step. */
  time: number;
  kind: EventKind;
  id: number;
  species: number;
  /** The id of the agent that caught it, or the index of the obstacle that it touched or landed on. */
  other: number;
  position: Vec3;
}

/** The agents of a species, in the order of their ids. */
export interface Instances {
  count: number;
  /** A 3 × 4 matrix each, row by row. It places and sizes the model, or a dot of diameter 1. */
  transforms: Float32Array;
  /** Three each, by the scene's `look.color_by`. */
  colors: Float32Array;
  /** Of the wing or tail cycle, in [0, 1). */
  phases: Float32Array;
  /** Which of the model's poses to show. */
  poses: Uint32Array;
  /** 0 is free, 1 landing, 2 perched and 3 walking. */
  states: Uint32Array;
  ids: Uint32Array;
  species: Uint32Array;
}

export interface Mesh {
  /** All the vertices of the first pose, then those of the next. */
  positions: Float32Array;
  normals: Float32Array;
  /** Four for each vertex: its color, and how far to blend that to the agent's. Empty for an obstacle. */
  colors: Float32Array;
  /** Front faces are counterclockwise. */
  indices: Uint32Array;
  vertexCount: number;
  poseCount: number;
  /** Within a simulation, meshes with the same key are equal. */
  key: number;
}

export interface Species {
  name: string;
  /** From the finest level of detail to the coarsest, facing +z. Empty for a dot or a model file. */
  model: Mesh[];
  color: Vec3;
  /** The largest of its agents'. */
  radius: number;
}

export interface Obstacle {
  name: string;
  mesh: Mesh;
  /** A 3 × 4 matrix, row by row. */
  transform: number[];
  color: Vec3;
  /** Among the scene's obstacles, as in events. */
  index: number;
  finish: "matte" | "rock" | "water" | "holdout" | "hidden";
  /** If so, it is seen from within. */
  isContainer: boolean;
}

/** A 2D world is seen orthographically, and the image is 1 / `focal` meters high. */
export interface Camera {
  eye: Vec3;
  right: Vec3;
  up: Vec3;
  forward: Vec3;
  /** In image heights: 0.5 / tan(half the vertical field of view). */
  focal: number;
  /** To the point that it looks at. */
  distance: number;
}

/** The scene's `[look]`, with its defaults resolved. */
export interface Look {
  style: "sky" | "underwater" | "dark";
  /** The colors of the background. */
  zenith: Vec3;
  horizon: Vec3;
  /** The direction to it. */
  sun: Vec3;
  sunlight: Vec3;
  /** The light on surfaces that face up, and down. */
  ambientAbove: Vec3;
  ambientBelow: Vec3;
  /** The distance at which fog hides nearly all. Infinity for none. */
  visibility: number;
  /** Its height. -Infinity for none. */
  floor: number;
  floorColor: Vec3;
  /** In seconds. */
  trails: number;
  glow: number;
  exposure: number;
  /** Added to the background around the sun. */
  haze: Vec3;
  /** The fraction of the sky that they cover. */
  clouds: number;
  /** Whether to draw the edges of the world's box. */
  hasEdges: boolean;
}
