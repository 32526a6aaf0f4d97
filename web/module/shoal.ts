// Shoal for JavaScript. docs/guides/browser.md shows it in use.

export type { Asset, Channel, MotionNode } from "./assets.js";
export { type EngineInfo, type LoadOptions, load, type WasmFile } from "./engine.js";
export { ShoalError } from "./heap.js";
export * from "./scenes.js";
export { type RaycastOptions, Simulation, type SimulationOptions } from "./simulation.js";
export type { Vec3 } from "./struct.js";
export * from "./types.js";
