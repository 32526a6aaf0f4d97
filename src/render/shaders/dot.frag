// An antialiased disc with a halo. In 3D it is shaded as a sphere.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/hiding.glsl"
#include "render/shaders/shading.glsl"

layout(location = 0) flat in vec4 disc;
layout(location = 1) flat in vec4 paint;
layout(location = 2) flat in vec4 haze;
layout(location = 3) flat in vec3 sun;
layout(location = 0) out vec4 result;

void main() {
  discard_behind_the_set();
  vec2 offset = gl_FragCoord.xy / setting.fineness - disc.xy;
  float away = length(offset);
  float cover = saturate(disc.z + 0.5 - away);
  if (VARIANT == DOTS_CORES && cover < 1.0) discard;

  vec3 color = paint.rgb;
  if (VARIANT != DOTS_DISCS && !IS_FLAT) {
    vec2 across = vec2(offset.x, -offset.y) / max(disc.z, away);
    vec3 normal = vec3(across, sqrt(saturate(1.0 - dot(across, across))));
    vec3 falling = IS_DARK ? vec3(0.5 + 0.5 * normal.z + 0.15 * normal.y)
                           : ambient_on(normal) + setting.sunlight * saturate(dot(normal, sun));
    color *= mix(vec3(1.0), falling, saturate(disc.z - LEAST_BALL));
  }
  float fall = saturate(1.0 - away / disc.w);
  vec3 halo = (0.26 * haze.w * fall * fall * fall * (1.0 - cover) * setting.exposure) * paint.rgb;
  if (setting.glow == 0.0) halo = vec3(0.0);
  result = paint.a * vec4(cover * develop(color + haze.rgb) + halo, cover);
  if (VARIANT == DOTS_CORES) result = vec4(0.0);
}
