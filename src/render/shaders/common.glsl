// What every shader starts with.
#include "render/shaders/layout.inl"

// In the order of `Studio::constants`. Software drivers run both arms of any other branch.
layout(constant_id = 0) const uint VARIANT = 0;
layout(constant_id = 1) const uint STYLE = 0;
layout(constant_id = 2) const uint COLOR_BY = 0;
layout(constant_id = 3) const uint PANORAMA = 0;
layout(constant_id = 4) const bool IS_FLAT = false;
layout(constant_id = 5) const bool IS_TRANSPARENT = false;
layout(constant_id = 6) const bool HAS_FIGURES = false;
layout(constant_id = 7) const bool SET_CASTS = false;
layout(constant_id = 8) const bool AGENTS_CAST = false;

const bool IS_UNDERWATER = STYLE == 1;
const bool IS_DARK = STYLE == 2;
const bool HAS_PANORAMA = PANORAMA > 0;
const bool IS_HDR = PANORAMA == 2;

const float PI = 3.14159265;

layout(binding = BIND_UNIFORMS) uniform Uniforms {
  View view;
  Light light;
};

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float squared(float x) { return x * x; }
float greatest(vec3 v) { return max(v.x, max(v.y, v.z)); }
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

vec4 project(vec3 point) { return view.to_clip * vec4(point - view.eye, 1.0); }

/// From light to the screen. Colours are kept up to a knee, and then ease towards white, as in the
/// shoulder of Khronos's PBR Neutral curve. A flat world is a diagram, and keeps them all.
vec3 develop(vec3 color) {
  color *= light.exposure;
  if (IS_FLAT || IS_DARK) return color;
  const float KNEE = 0.8;
  float peak = max(greatest(color), KNEE);
  float eased = 1.0 - squared(1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
  return mix(vec3(eased), color * (eased / peak), 1.0 / (1.0 + 0.2 * (peak - eased)));
}
