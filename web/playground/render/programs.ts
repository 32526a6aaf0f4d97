// Compiles each shader for the current style, and sets its uniforms by name.

import backdrop from "./shaders/backdrop.glsl";
import common from "./shaders/common.glsl";
import dots from "./shaders/dots.glsl";
import edges from "./shaders/edges.glsl";
import environment from "./shaders/environment.glsl";
import model from "./shaders/model.glsl";
import obstacle from "./shaders/obstacle.glsl";
import trails from "./shaders/trails.glsl";

/** Each file has both stages, under `#if VERTEX`. */
const SOURCES = { backdrop, dots, edges, model, obstacle, trails };

export type Uniforms = Record<string, number | number[]>;
/** Constants of the preprocessor, so that a software driver runs no branch that it need not. */
export type Defines = Record<string, boolean>;

interface Program {
  handle: WebGLProgram;
  uniforms: { name: string; type: number; location: WebGLUniformLocation | null }[];
}

export class Programs {
  /** These apply to every shader. */
  defines: Defines = {};
  uniforms: Uniforms = {};

  readonly #compiled = new Map<string, Program>();

  constructor(readonly gl: WebGL2RenderingContext) {}

  use(shader: keyof typeof SOURCES, defines: Defines = {}, uniforms: Uniforms = {}): void {
    const { gl } = this;
    const lines = Object.entries({ ...this.defines, ...defines }).map(
      ([name, on]) => `#define ${name} ${+on}\n`,
    );
    const key = shader + lines.join("");
    const program =
      this.#compiled.get(key) ??
      this.#link(lines.join("") + common + environment + SOURCES[shader]);
    this.#compiled.set(key, program);
    gl.useProgram(program.handle);
    for (const { name, type, location } of program.uniforms) {
      const values = [uniforms[name] ?? this.uniforms[name] ?? []].flat();
      if (type === gl.FLOAT) gl.uniform1fv(location, values);
      else if (type === gl.FLOAT_VEC2) gl.uniform2fv(location, values);
      else if (type === gl.FLOAT_VEC3) gl.uniform3fv(location, values);
      else if (type === gl.FLOAT_MAT3) gl.uniformMatrix3fv(location, false, values);
      else if (type === gl.FLOAT_MAT3x4) gl.uniformMatrix3x4fv(location, false, values);
      else gl.uniform1iv(location, values);
    }
  }

  #link(source: string): Program {
    const { gl } = this;
    const handle = gl.createProgram();
    let log = "";
    for (const stage of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
      const shader = gl.createShader(stage);
      if (!shader) continue;
      gl.shaderSource(
        shader,
        `#version 300 es\n#define VERTEX ${+(stage === gl.VERTEX_SHADER)}\n${source}`,
      );
      gl.compileShader(shader);
      gl.attachShader(handle, shader);
      log += gl.getShaderInfoLog(shader);
      gl.deleteShader(shader);
    }
    gl.linkProgram(handle);
    if (!gl.getProgramParameter(handle, gl.LINK_STATUS) && !gl.isContextLost()) {
      throw new Error(`A shader did not compile: ${log}${gl.getProgramInfoLog(handle)}`);
    }
    const uniforms = Array.from(
      { length: gl.getProgramParameter(handle, gl.ACTIVE_UNIFORMS) },
      (_, k) => {
        const { name = "", type = 0 } = gl.getActiveUniform(handle, k) ?? {};
        return { name, type, location: gl.getUniformLocation(handle, name) };
      },
    );
    return { handle, uniforms };
  }
}
