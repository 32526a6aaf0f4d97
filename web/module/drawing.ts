// Copies instances and meshes out of the engine's memory.

import type { Heap } from "./heap.js";
import * as layouts from "./layouts.js";
import { uint32, type ValueOf } from "./struct.js";
import type { Instances, Mesh } from "./types.js";

/** The 32-bit words of each field of `shoal_instances`. */
const WIDTHS = [12, 3, 1, 1, 1, 1, 1] as const;

export function readInstances(heap: Heap, handle: number, species: string | undefined): Instances {
  return heap.scope(() => {
    const capacity = heap.get(layouts.info, "shoal_get_info", handle).agents;
    const arrays = WIDTHS.map((width) => ({ data: heap.allocate(4 * width * capacity), width }));
    const out = heap.pointerToStructs(layouts.stridedArray, arrays);
    const count = heap.get(uint32, "shoal_write_instances", handle, species, out, capacity);
    const place = (k: number) => [arrays[k]?.data ?? 0, count * (arrays[k]?.width ?? 0)] as const;
    return {
      count,
      transforms: heap.copy(Float32Array, ...place(0)),
      colors: heap.copy(Float32Array, ...place(1)),
      phases: heap.copy(Float32Array, ...place(2)),
      poses: heap.copy(Uint32Array, ...place(3)),
      states: heap.copy(Uint32Array, ...place(4)),
      ids: heap.copy(Uint32Array, ...place(5)),
      species: heap.copy(Uint32Array, ...place(6)),
    };
  });
}

export function readMesh(heap: Heap, mesh: ValueOf<typeof layouts.mesh>): Mesh {
  const { vertexCount, poseCount, key } = mesh;
  return {
    positions: heap.copy(Float32Array, mesh.positions, 3 * vertexCount * poseCount),
    normals: heap.copy(Float32Array, mesh.normals, 3 * vertexCount * poseCount),
    colors: heap.copy(Float32Array, mesh.colors, mesh.colors === 0 ? 0 : 4 * vertexCount),
    indices: heap.copy(Uint32Array, mesh.indices, mesh.indexCount),
    vertexCount,
    poseCount,
    key,
  };
}
