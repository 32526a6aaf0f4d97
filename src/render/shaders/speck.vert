// Specks that drift in the water. They fill a cube before the eye, and repeat beyond it.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/fog.glsl"
#include "render/shaders/shading.glsl"
#include "render/shaders/dot.glsl"

layout(location = 0) flat out DotVaryings point;

/// Three numbers from 0 to 1, by the PCG3D hash of Jarzynski and Olano (2020).
vec3 random_vector(uint index, uint stream) {
  uvec3 v = uvec3(index, stream, 7u) * 1664525u + 1013904223u;
  for (int round = 0; round < 2; ++round) {
    v.x += v.y * v.z;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v ^= v >> 16u;
  }
  return vec3(v >> 8u) / 16777216.0;
}

void main() {
  vec3 own = random_vector(gl_VertexIndex, 1u);
  // Half of them are in a smaller cube, so that close-ups have some too.
  float side = scene.world_diagonal * ((gl_VertexIndex & 1) == 0 ? 0.3 : 0.1);
  vec3 drift = 0.002 * scene.world_diagonal * (view.time * (vec3(0.6, -0.7, 0.0) + own - 0.5) + sin(0.5 * view.time + 40.0 * own.yzx));
  vec3 center = view.eye + 0.5 * side * view.forward;
  vec3 within = fract(random_vector(gl_VertexIndex, 0u) + (drift - center) / side) - 0.5;
  vec3 position = center + side * within;

  vec4 clip = project(position);
  float radius = side * (0.00012 + 0.0005 * squared(own.x * own.y)) * view.focal / max(clip.w, 0.08 * side);
  float fade = saturate(8.0 * (0.5 - max_component(abs(within)))) * saturate(12.0 * clip.w / side - 0.5);
  Fog fog = fog_along(ray_to(position));
  vec2 pixel = (0.5 + 0.5 * clip.xy / clip.w) * view.resolution;
  float drawn = clamp(radius, MIN_RADIUS, 8.0);
  point = DotVaryings(vec4(pixel, drawn, drawn + 0.5),
                      vec4(0.6 * daylight_at(position.y) * fog.transmittance, 0.55 * fade * min(squared(radius / MIN_RADIUS), 1.0)),
                      vec4(fog.inscatter, 0.0), vec3(0.0), blur_at(position, vec3(0.0)));
  gl_Position = fade > 0.0 ? clip : vec4(9.0, 9.0, 0.0, 1.0);
  gl_PointSize = (2.0 * drawn + 1.0) * scene.supersampling;
}
