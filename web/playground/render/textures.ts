// The renderer's textures, each of which has a unit of its own.

export const UNITS = { noise: 0, shadowMap: 1, poses: 2 };
export const SHADOW_SIZE = 1536;
const NOISE_SIZE = 256;

export function createTexture(
  gl: WebGL2RenderingContext,
  unit: number,
  filter: number,
): WebGLTexture {
  const texture = gl.createTexture();
  gl.activeTexture(gl.TEXTURE0 + unit);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter);
  gl.texParameteri(
    gl.TEXTURE_2D,
    gl.TEXTURE_MAG_FILTER,
    filter === gl.NEAREST ? filter : gl.LINEAR,
  );
  return texture;
}

/** A number in [0, 1) for each point of a lattice that repeats after `period`. */
function hash(x: number, y: number, period: number, seed: number): number {
  let bits =
    Math.imul((x + period) % period, 374761393) + Math.imul((y + period) % period, 668265263);
  bits = Math.imul(bits ^ (bits >>> 13) ^ (seed * 7919), 1274126177);
  bits = Math.imul(bits ^ (bits >>> 16), 2246822519);
  return ((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32;
}

/** Octaves of value noise over the unit square. */
function fractal(u: number, v: number): number {
  let total = 0.5;
  for (let period = 4, weight = 0.55; period <= 128; period *= 2, weight *= 0.56) {
    const [x, y] = [Math.floor(u * period), Math.floor(v * period)];
    const ease = (t: number) => t * t * (3 - 2 * t);
    const [s, t] = [ease(u * period - x), ease(v * period - y)];
    const row = (j: number) =>
      (1 - s) * hash(x, j, period, period) + s * hash(x + 1, j, period, period);
    total += weight * ((1 - t) * row(y) + t * row(y + 1) - 0.5);
  }
  return total;
}

/** Bright along the edges of Voronoi cells, as caustics are (Worley 1996). */
function cellular(u: number, v: number, period = 7): number {
  let [nearest, second] = [9, 9];
  for (let k = 0; k < 9; ++k) {
    const x = Math.floor(u * period) + (k % 3) - 1;
    const y = Math.floor(v * period) + Math.floor(k / 3) - 1;
    const [dx, dy] = [
      x + hash(x, y, period, 1) - u * period,
      y + hash(x, y, period, 2) - v * period,
    ];
    const distance = Math.sqrt(dx * dx + dy * dy);
    second = Math.min(second, Math.max(nearest, distance));
    nearest = Math.min(nearest, distance);
  }
  return Math.exp(-7 * (second - nearest));
}

/** It tiles. Red is fractal noise, green is cellular, and blue and alpha are the slope of red. */
export function createNoise(gl: WebGL2RenderingContext): void {
  const size = NOISE_SIZE;
  const heights = Float32Array.from({ length: size * size }, (_, k) =>
    fractal((k % size) / size, Math.floor(k / size) / size),
  );
  const at = (x: number, y: number) => heights[(y & (size - 1)) * size + (x & (size - 1))] ?? 0;
  const texels = new Uint8ClampedArray(4 * size * size);
  for (let y = 0; y < size; ++y) {
    for (let x = 0; x < size; ++x) {
      const k = 4 * (y * size + x);
      texels[k] = 255 * at(x, y);
      texels[k + 1] = 255 * cellular(x / size, y / size);
      texels[k + 2] = 128 + 600 * (at(x + 2, y) - at(x - 2, y));
      texels[k + 3] = 128 + 600 * (at(x, y + 2) - at(x, y - 2));
    }
  }
  createTexture(gl, UNITS.noise, gl.LINEAR_MIPMAP_LINEAR);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, size, size, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
  gl.generateMipmap(gl.TEXTURE_2D);
}

/** Returns the framebuffer that draws to it. */
export function createShadowMap(gl: WebGL2RenderingContext): WebGLFramebuffer {
  const texture = createTexture(gl, UNITS.shadowMap, gl.LINEAR);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT16, SHADOW_SIZE, SHADOW_SIZE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  return framebuffer;
}
