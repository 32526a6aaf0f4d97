// Hands over from memory what a scene names as a `file`.

import { countOf, floats, type Heap, ShoalError, wholeNumbers } from "./heap.js";
import * as layouts from "./layouts.js";
import { uint32 } from "./struct.js";

const INTERPOLATIONS = ["linear", "step", "cubic"] as const;

/** Keyframes, as in glTF. "cubic" takes an in-tangent, a value and an out-tangent for each time. */
export interface Channel {
  times: ArrayLike<number>;
  /** Three numbers each, or four for a rotation. */
  values: ArrayLike<number>;
  interpolation?: (typeof INTERPOLATIONS)[number];
}

export interface MotionNode {
  translation?: Channel;
  rotation?: Channel;
  scale?: Channel;
}

/** `file` and `node` are the names that the scene gives. Vectors are flat: x, y, z, x, y, z. */
export type Asset = { file: string } & (
  | { kind: "mesh"; node?: string; vertices: ArrayLike<number>; indices: ArrayLike<number> }
  /** For a `form` behavior. */
  | { kind: "points"; points: ArrayLike<number> }
  /** For a `field` behavior: x runs fastest, and `bounds` is the low corner and the high one. */
  | {
      kind: "grid";
      cells: ArrayLike<number>;
      bounds?: ArrayLike<number>;
      vectors: ArrayLike<number>;
    }
  /** For `motion`: `chain` is the node and then its ancestors, up to the root. */
  | { kind: "motion"; node: string; chain: MotionNode[] }
);

function doubles(values: ArrayLike<number>, length: number, what: string): Float64Array {
  floats(values, length, what);
  return new Float64Array(values);
}

function channelIn(heap: Heap, width: number, channel: Channel = { times: [], values: [] }) {
  const { times, values, interpolation = "linear" } = channel;
  const length = times.length * width * (interpolation === "cubic" ? 3 : 1);
  return {
    times: heap.pointerTo(new Float64Array(times)),
    values: heap.pointerTo(doubles(values, length, "a channel's values")),
    count: times.length,
    interpolation: INTERPOLATIONS.indexOf(interpolation),
  };
}

export function addAsset(heap: Heap, handle: number, asset: Asset): void {
  const { file } = asset;
  const vectors = (values: ArrayLike<number>, what: string) =>
    [new Float32Array(values), countOf(values, 3, what)] as const;
  if (asset.kind === "mesh") {
    const indices = wholeNumbers(asset.indices, "an index");
    const vertices = vectors(asset.vertices, "vertices");
    heap.call(
      "shoal_assets_add_mesh",
      handle,
      file,
      asset.node,
      ...vertices,
      indices,
      indices.length,
    );
  } else if (asset.kind === "points") {
    heap.call("shoal_assets_add_points", handle, file, ...vectors(asset.points, "points"));
  } else if (asset.kind === "grid") {
    const cells = wholeNumbers(doubles(asset.cells, 3, "cells"), "a count of cells");
    const bounds = asset.bounds && doubles(asset.bounds, 6, "bounds");
    const length = cells.reduce((product, count) => product * count, 3);
    const values = floats(asset.vectors, length, "vectors");
    heap.call("shoal_assets_add_grid", handle, file, cells, bounds, values);
  } else if (asset.kind === "motion") {
    heap.scope(() => {
      const nodes = asset.chain.map((node) => ({
        translation: channelIn(heap, 3, node.translation),
        rotation: channelIn(heap, 4, node.rotation),
        scale: channelIn(heap, 3, node.scale),
      }));
      const chain = heap.pointerToStructs(layouts.node, nodes);
      heap.call("shoal_assets_add_motion", handle, file, asset.node, chain, nodes.length);
    });
  } else {
    throw new ShoalError(`${file}: an asset's kind must be "mesh", "points", "grid" or "motion"`);
  }
}

/** A `shoal_assets`, which a simulation shares with its copies. */
export class AssetStore {
  readonly handle: number;
  #users = 1;

  constructor(private readonly heap: Heap) {
    this.handle = heap.get(uint32, "shoal_assets_create");
  }

  share(): this {
    this.#users += 1;
    return this;
  }

  release(): void {
    this.#users -= 1;
    if (this.#users === 0) this.heap.raw("shoal_assets_destroy", this.handle);
  }
}
