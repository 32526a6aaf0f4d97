// The agents' recent paths, as line segments in a ring buffer.

import type { Instances } from "../../module/shoal.js";
import type { Frame } from "../protocol.js";
import { feed } from "./geometry.js";

/** A position, a time and a color. */
const VERTEX_FLOATS = 7;
const SEGMENT_FLOATS = 2 * VERTEX_FLOATS;
const CAPACITY = 250_000;
/** With more agents than fit at this many segments each, only some leave a trail. */
const SEGMENTS_PER_TRAIL = 40;

export class Trails {
  readonly #buffer: WebGLBuffer;
  readonly #array: WebGLVertexArrayObject;
  /** How many segments each frame added, oldest first. They end at `#end`. */
  #batches: { time: number; count: number }[] = [];
  #end = 0;
  #last?: Frame;

  constructor(readonly gl: WebGL2RenderingContext) {
    this.#buffer = gl.createBuffer();
    this.#array = gl.createVertexArray();
    gl.bindVertexArray(this.#array);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    gl.bufferData(gl.ARRAY_BUFFER, 4 * SEGMENT_FLOATS * CAPACITY, gl.DYNAMIC_DRAW);
    feed(gl, 0, 4, { stride: VERTEX_FLOATS });
    feed(gl, 1, 3, { stride: VERTEX_FLOATS, offset: 4 });
  }

  update(frame: Frame): void {
    const last = this.#last;
    const { time, agents } = frame.info;
    const { trails } = frame.look;
    this.#last = frame;
    this.#batches = this.#batches.filter((batch) => batch.time > time - trails);
    if (!last || time < last.info.time || time - last.info.time >= trails || frame.isWarmingUp) {
      this.#batches = [];
      return;
    }
    if (time === last.info.time) return;

    const stride = Math.ceil((agents * SEGMENTS_PER_TRAIL) / CAPACITY);
    const segments: number[] = [];
    for (const [k, { instances }] of frame.flocks.entries()) {
      const before = last.flocks[k]?.instances;
      if (before) addSegments(segments, [before, instances], [last.info.time, time], frame, stride);
    }
    const data = new Float32Array(segments).subarray(0, SEGMENT_FLOATS * CAPACITY);
    const count = data.length / SEGMENT_FLOATS;
    const fitting = SEGMENT_FLOATS * Math.min(count, CAPACITY - this.#end);
    const { gl } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    gl.bufferSubData(gl.ARRAY_BUFFER, 4 * SEGMENT_FLOATS * this.#end, data.subarray(0, fitting));
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, data.subarray(fitting));
    this.#end = (this.#end + count) % CAPACITY;
    this.#batches.push({ time, count });
  }

  draw(): void {
    const { gl } = this;
    const count = Math.min(
      this.#batches.reduce((sum, batch) => sum + batch.count, 0),
      CAPACITY,
    );
    const wrapped = Math.max(count - this.#end, 0);
    gl.bindVertexArray(this.#array);
    if (wrapped > 0) gl.drawArrays(gl.LINES, 2 * (CAPACITY - wrapped), 2 * wrapped);
    if (count > wrapped)
      gl.drawArrays(gl.LINES, 2 * (this.#end - count + wrapped), 2 * (count - wrapped));
  }
}

/** Joins each agent's two positions, unless it crossed a side of a wrapping world. */
function addSegments(
  segments: number[],
  [before, after]: [Instances, Instances],
  [start, end]: [number, number],
  { info }: Frame,
  stride: number,
): void {
  const at = (values: Float32Array, index: number) => values[index] ?? 0;
  const reach =
    info.boundary === "wrap" ? Math.min(...info.size.slice(0, info.dimensions)) / 2 : Infinity;
  for (let i = 0, j = 0; j < after.count; ++j) {
    const id = after.ids[j] ?? 0;
    while ((before.ids[i] ?? Infinity) < id) ++i;
    if (before.ids[i] !== id || id % stride !== 0) continue;
    const [from, to] = [before.transforms, after.transforms];
    const [x, y, z] = [at(from, 12 * i + 3), at(from, 12 * i + 7), at(from, 12 * i + 11)];
    const [u, v, w] = [at(to, 12 * j + 3), at(to, 12 * j + 7), at(to, 12 * j + 11)];
    if (Math.max(Math.abs(u - x), Math.abs(v - y), Math.abs(w - z)) > reach) continue;
    const [r, g, b] = [
      at(after.colors, 3 * j),
      at(after.colors, 3 * j + 1),
      at(after.colors, 3 * j + 2),
    ];
    segments.push(x, y, z, start, r, g, b, u, v, w, end, r, g, b);
  }
}
