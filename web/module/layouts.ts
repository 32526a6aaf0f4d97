// The structs of shoal.h, with their fields in its order.

import {
  array,
  double,
  double3,
  enumeration,
  flag,
  float,
  float3,
  int32,
  int64,
  struct,
  text,
  uint32,
} from "./struct.js";
import type { AgentEvent, Camera, EventKind, Info, Look, Neighbor } from "./types.js";

const channel = struct({ times: uint32, values: uint32, count: uint32, interpolation: int32 });
export const node = struct({ translation: channel, rotation: channel, scale: channel });

export const options = struct({
  assets: uint32,
  simd: uint32,
  parallelFor: uint32,
  user: uint32,
  threads: int32,
  deferWarmup: int32,
});

export const info = struct<Info>({
  time: double,
  step: double,
  speed: double,
  origin: double3,
  center: double3,
  size: double3,
  steps: int64,
  agents: uint32,
  simd: text,
  threads: int32,
  dimensions: int32,
  boundary: enumeration(["walls", "wrap", "open"]),
  speciesCount: int32,
});

export const neighbor = struct<Neighbor>({ id: uint32, distance: float, offset: float3 });

export const HIT_KINDS = { agent: 1, obstacle: 2 };
export const hit = struct({
  kind: enumeration(["nothing", "agent", "obstacle"] as const),
  id: uint32,
  obstacle: text,
  distance: float,
  point: float3,
  normal: float3,
});

/** Kind k has the bit k. */
export const EVENT_KINDS: EventKind[] = ["born", "died", "caught", "touched", "landed"];
export const event = struct<AgentEvent>({
  time: double,
  kind: enumeration(Object.fromEntries(EVENT_KINDS.map((kind, k) => [1 << k, kind]))),
  id: uint32,
  species: uint32,
  other: uint32,
  position: float3,
});

/** `shoal_instances` is seven of these. */
export const stridedArray = struct({ data: uint32, stride: uint32 });

export const mesh = struct({
  positions: uint32,
  normals: uint32,
  colors: uint32,
  indices: uint32,
  vertexCount: uint32,
  poseCount: uint32,
  indexCount: uint32,
  key: uint32,
});

export const species = struct({ name: text, model: array(mesh, 3), color: float3, radius: float });

export const obstacle = struct({
  name: text,
  mesh,
  transform: array(float, 12),
  color: float3,
  index: uint32,
  finish: enumeration(["matte", "rock", "water", "holdout", "hidden"] as const),
  isContainer: flag,
});

export const camera = struct<Camera>({
  eye: float3,
  right: float3,
  up: float3,
  forward: float3,
  focal: float,
  distance: float,
});

export const look = struct<Look>({
  style: enumeration(["sky", "underwater", "dark"]),
  zenith: float3,
  horizon: float3,
  sun: float3,
  sunlight: float3,
  ambientAbove: float3,
  ambientBelow: float3,
  visibility: float,
  floor: float,
  floorColor: float3,
  trails: float,
  glow: float,
  exposure: float,
  haze: float3,
  clouds: float,
  hasEdges: flag,
});
