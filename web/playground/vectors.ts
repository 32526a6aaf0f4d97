import type { Vec3 } from "../module/shoal.js";

export const clamp = (x: number, low: number, high: number) => Math.min(Math.max(x, low), high);

export const dot = (a: Vec3, b: Vec3) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export const scaled = (s: number, a: Vec3): Vec3 => [s * a[0], s * a[1], s * a[2]];

export const unit = (a: Vec3) => scaled(1 / (Math.hypot(...a) || 1), a);

export function sum(...terms: Vec3[]): Vec3 {
  return terms.reduce((a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]]);
}

/** By Rodrigues' formula, about a unit `axis`. */
export function rotated(a: Vec3, axis: Vec3, angle: number): Vec3 {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return sum(scaled(cos, a), scaled(sin, cross(axis, a)), scaled(dot(axis, a) * (1 - cos), axis));
}

/** The translation of agent k's 3 × 4 transform. */
export function positionOf(transforms: Float32Array, k: number): Vec3 {
  return [transforms[12 * k + 3] ?? 0, transforms[12 * k + 7] ?? 0, transforms[12 * k + 11] ?? 0];
}
