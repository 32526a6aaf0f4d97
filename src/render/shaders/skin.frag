// An isosurface, with a clear coat that reflects the sun and the ambient light.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/shading.glsl"
#include "render/shaders/skin.glsl"

layout(location = 0) in SkinPoint point;
layout(location = 0) out vec4 result;

void main() {
  vec3 normal = normalize(point.normal.xyz);
  float open = point.normal.w;
  float gloss = point.way.w;
  float sunshine = sunshine_at(point.shadow, true);

  vec3 mirrored = reflect(point.way.xyz, normal);
  float toward = saturate(dot(mirrored, setting.sun));
  float glint = smoothstep(0.93, 0.985, toward) * gloss + 0.15 * squared(squared(squared(toward)));
  float glancing = 0.03 + 0.6 * squared(squared(1.0 - abs(dot(normal, point.way.xyz))));
  vec3 coat = (glint * sunshine) * setting.sunlight + glancing * ambient_on(mirrored);

  vec3 light = point.matte + sunshine * point.sunlit + (gloss * open * open) * coat * point.through;
  result = vec4(develop(light), 1.0);
}
