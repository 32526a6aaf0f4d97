// Meshes and agents in the GPU's memory.

import type { Instances, Mesh } from "../../module/shoal.js";
import { createTexture, UNITS } from "./textures.js";

type Gl = WebGL2RenderingContext;

/** As in the shaders. A transform takes three. */
const LOCATIONS = { transform: 0, color: 3, pose: 4, vertexColor: 5, position: 6, normal: 7 };
const POSE_TEXTURE_WIDTH = 2048;

/** Feeds a shader's input from the bound buffer, for each vertex or else each instance. */
export function feed(
  gl: Gl,
  location: number,
  size: number,
  { stride = 0, offset = 0, divisor = 0 } = {},
): void {
  gl.enableVertexAttribArray(location);
  gl.vertexAttribPointer(location, size, gl.FLOAT, false, 4 * stride, 4 * offset);
  gl.vertexAttribDivisor(location, divisor);
}

export class GpuMesh {
  readonly triangles: number;
  readonly vertexCount: number;
  readonly #array: WebGLVertexArrayObject;
  readonly #buffers: WebGLBuffer[] = [];
  readonly #poses?: WebGLTexture;

  constructor(
    private readonly gl: Gl,
    mesh: Mesh,
  ) {
    this.triangles = mesh.indices.length / 3;
    this.vertexCount = mesh.vertexCount;
    this.#array = gl.createVertexArray();
    gl.bindVertexArray(this.#array);
    this.#upload(gl.ELEMENT_ARRAY_BUFFER, mesh.indices);
    if (mesh.colors.length === 0) {
      this.#upload(gl.ARRAY_BUFFER, mesh.positions);
      feed(gl, LOCATIONS.position, 3);
      this.#upload(gl.ARRAY_BUFFER, mesh.normals);
      feed(gl, LOCATIONS.normal, 3);
      return;
    }
    this.#upload(gl.ARRAY_BUFFER, mesh.colors);
    feed(gl, LOCATIONS.vertexColor, 4);

    // Each agent has its own pose, so the shader fetches a position and a normal from a texture.
    const vertices = mesh.positions.length / 3;
    const rows = Math.ceil((2 * vertices) / POSE_TEXTURE_WIDTH);
    const texels = new Float32Array(4 * POSE_TEXTURE_WIDTH * rows);
    for (let k = 0; k < vertices; ++k) {
      texels.set(mesh.positions.subarray(3 * k, 3 * k + 3), 8 * k);
      texels.set(mesh.normals.subarray(3 * k, 3 * k + 3), 8 * k + 4);
    }
    this.#poses = createTexture(gl, UNITS.poses, gl.NEAREST);
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.RGBA32F,
      POSE_TEXTURE_WIDTH,
      rows,
      0,
      gl.RGBA,
      gl.FLOAT,
      texels,
    );
  }

  /** Once for each of `agents`, if it is a model. */
  draw(agents?: GpuAgents): void {
    const { gl } = this;
    gl.bindVertexArray(this.#array);
    if (agents) {
      gl.activeTexture(gl.TEXTURE0 + UNITS.poses);
      gl.bindTexture(gl.TEXTURE_2D, this.#poses ?? null);
      agents.feed(1);
    }
    gl.drawElementsInstanced(
      gl.TRIANGLES,
      3 * this.triangles,
      gl.UNSIGNED_INT,
      0,
      agents?.count ?? 1,
    );
  }

  dispose(): void {
    for (const buffer of this.#buffers) this.gl.deleteBuffer(buffer);
    this.gl.deleteTexture(this.#poses ?? null);
    this.gl.deleteVertexArray(this.#array);
  }

  #upload(target: number, data: Float32Array | Uint32Array): void {
    const buffer = this.gl.createBuffer();
    this.#buffers.push(buffer);
    this.gl.bindBuffer(target, buffer);
    this.gl.bufferData(target, data, this.gl.STATIC_DRAW);
  }
}

/** The agents of one species: all the transforms, then the colors, then the poses. */
export class GpuAgents {
  count = 0;
  readonly #buffer: WebGLBuffer;
  readonly #array: WebGLVertexArrayObject;

  constructor(private readonly gl: Gl) {
    this.#buffer = gl.createBuffer();
    this.#array = gl.createVertexArray();
  }

  update({ count, transforms, colors, poses }: Instances): void {
    const { gl } = this;
    this.count = count;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    gl.bufferData(gl.ARRAY_BUFFER, 4 * 16 * count, gl.STREAM_DRAW);
    gl.bufferSubData(gl.ARRAY_BUFFER, 0, transforms);
    gl.bufferSubData(gl.ARRAY_BUFFER, 4 * 12 * count, colors);
    gl.bufferSubData(gl.ARRAY_BUFFER, 4 * 15 * count, new Float32Array(poses));
  }

  feed(divisor: number): void {
    const { gl, count } = this;
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#buffer);
    for (const row of [0, 1, 2])
      feed(gl, LOCATIONS.transform + row, 4, { stride: 12, offset: 4 * row, divisor });
    feed(gl, LOCATIONS.color, 3, { offset: 12 * count, divisor });
    feed(gl, LOCATIONS.pose, 1, { offset: 15 * count, divisor });
  }

  drawPoints(): void {
    this.gl.bindVertexArray(this.#array);
    this.feed(0);
    this.gl.drawArrays(this.gl.POINTS, 0, this.count);
  }
}
