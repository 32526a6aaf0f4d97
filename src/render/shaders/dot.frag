// An antialiased disc with a halo. In 3D it is shaded as a sphere.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/depth_test.glsl"
#include "render/shaders/shading.glsl"
#include "render/shaders/dot.glsl"

layout(location = 0) flat in DotVaryings point;
layout(location = 0) out vec4 result;
layout(location = 1) out vec4 blur;

void main() {
  discard_if_occluded();
  vec2 offset = gl_FragCoord.xy / scene.supersampling - point.disc.xy;
  float dist = length(offset);
  float coverage = saturate(point.disc.z + 0.5 - dist);
  if (VARIANT == DOTS_CORES && coverage < 1.0) discard;

  vec3 color = point.base_color.rgb;
  if (VARIANT != DOTS_DISCS && !IS_2D) {
    vec2 across = vec2(offset.x, -offset.y) / max(point.disc.z, dist);
    vec3 normal = vec3(across, sqrt(saturate(1.0 - dot(across, across))));
    vec3 irradiance = IS_DARK ? vec3(0.5 + 0.5 * normal.z + 0.15 * normal.y)
                           : ambient_on(normal) + scene.sunlight * saturate(dot(normal, point.sun));
    color *= mix(vec3(1.0), irradiance, saturate(point.disc.z - MIN_SPHERE_RADIUS));
  }
  float falloff = saturate(1.0 - dist / point.disc.w);
  vec3 halo = (0.26 * point.haze.w * falloff * falloff * falloff * (1.0 - coverage) * scene.exposure) * point.base_color.rgb;
  if (scene.glow == 0.0) halo = vec3(0.0);
  result = point.base_color.a * vec4(coverage * tone_map(color + point.haze.rgb) + halo, coverage);
  if (VARIANT == DOTS_CORES) result = vec4(0.0);
  // A halo has no coverage, but must still be blurred with its dot.
  blur = point.blurring * (VARIANT == DOTS_CORES ? 0.0 : max(result.a, 0.05 * max_component(result.rgb)));
}
