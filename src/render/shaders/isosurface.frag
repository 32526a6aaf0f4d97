// An isosurface, with a clear coat that reflects the sun and the ambient light.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/shading.glsl"
#include "render/shaders/isosurface.glsl"

layout(location = 0) in IsosurfaceVaryings point;
layout(location = 0) out vec4 result;
layout(location = 1) out vec4 blur;

void main() {
  vec3 normal = normalize(point.normal.xyz);
  float visibility = point.normal.w;
  float gloss = point.dir.w;
  float sunshine = sun_visibility(point.shadow, true);

  vec3 reflected = reflect(point.dir.xyz, normal);
  float toward = saturate(dot(reflected, scene.sun));
  float glint = smoothstep(0.93, 0.985, toward) * gloss + 0.15 * squared(squared(squared(toward)));
  float fresnel = 0.03 + 0.6 * squared(squared(1.0 - abs(dot(normal, point.dir.xyz))));
  vec3 coat = (glint * sunshine) * scene.sunlight + fresnel * ambient_on(reflected);

  vec3 light = point.indirect + sunshine * point.sunlit + (gloss * visibility * visibility) * coat * point.transmittance;
  result = vec4(tone_map(light), 1.0);
  blur = vec4(point.blurring.xyz, 1.0);
}
