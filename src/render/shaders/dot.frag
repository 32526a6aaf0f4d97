// A soft disc with a halo. In 3D it is shaded as a ball.
#version 460
#include "render/shaders/common.glsl"
#include "render/shaders/shading.glsl"

layout(location = 0) flat in vec4 disc;
layout(location = 1) flat in vec4 paint;
layout(location = 2) flat in vec4 haze;
layout(location = 0) out vec4 result;

void main() {
  vec2 offset = gl_FragCoord.xy - disc.xy;
  float away = length(offset);
  float cover = saturate(disc.z + 0.5 - away);
  if (VARIANT == 1 && cover < 1.0) discard;

  vec3 color = paint.rgb;
  if (!IS_FLAT) {
    vec2 across = offset / max(disc.z, away);
    float bulge = sqrt(saturate(1.0 - dot(across, across)));
    vec3 normal = across.x * view.right - across.y * view.up - bulge * view.forward;
    vec3 falling = IS_DARK ? vec3(0.5 + 0.5 * bulge - 0.15 * across.y)
                           : ambient_on(normal) + light.sunlight * saturate(dot(normal, light.sun));
    color *= mix(vec3(1.0), falling, saturate(disc.z - 1.0));
  }
  float fall = saturate(1.0 - away / disc.w);
  vec3 halo = (0.26 * haze.w * fall * fall * fall * (1.0 - cover) * light.exposure) * paint.rgb;
  result = paint.a * vec4(cover * develop(color + haze.rgb) + halo, cover);
}
