// Uniforms, projection and tone mapping, for every shader.
precision highp float;
precision highp int;
precision highp sampler2DShadow;

#define DARK (SKY == 0 && UNDERWATER == 0)
#if VERTEX
#define VARYING out
#else
#define VARYING in
out vec4 result;
#endif

uniform vec3 eye, right, up, forward;
uniform float focal, near, time, exposure, pixelRatio, maxPixels;
uniform vec2 resolution;
uniform vec3 boxCenter, boxSize;
uniform float wraps, isBounded;
uniform mat3 sunAxes;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float squared(float x) { return x * x; }
float largest(vec3 v) { return max(v.x, max(v.y, v.z)); }
float diagonal() { return length(boxSize); }

// The sun's view of the world's box, from -1 to 1.
vec3 fromSun(vec3 point) { return (point - boxCenter) * sunAxes / (vec3(0.5, 0.5, 1.0) * diagonal()); }

vec4 project(vec3 point) {
#if CASTING
  return vec4(fromSun(point), 1.0);
#else
  vec3 seen = (point - eye) * mat3(right, up, forward);
  vec2 image = 2.0 * focal * seen.xy * vec2(resolution.y / resolution.x, 1.0);
  if (FLAT == 1) return vec4(image, clamp(-0.1 * point.z * focal, -0.99, 0.99), 1.0);
  return vec4(image, seen.z - 2.0 * near, seen.z);
#endif
}

float pixelsPerMeter(vec3 point) {
  return focal * resolution.y / (FLAT == 1 ? 1.0 : max(dot(point - eye, forward), near));
}

// Agents shrink near the faces of a wrapping box, so that they do not pop in and out.
float shrinkage(vec3 point) {
  if (FLAT == 1) return 1.0;
  return mix(1.0, saturate(50.0 * (0.5 - largest(abs(point - boxCenter) / boxSize))), wraps);
}

// From linear light to the screen. Outdoors, highlights roll off and the contrast is raised.
vec3 display(vec3 color) {
  color = max(color * exposure, 0.0);
#if !DARK && !FLAT
  float peak = max(largest(color), 0.8);
  float eased = 1.0 - 0.04 / (peak - 0.6);
  color = pow(mix(vec3(eased), color * eased / peak, 1.0 / (1.0 + 0.2 * (peak - eased))), vec3(1.0 / 2.2));
  return mix(color, smoothstep(0.0, 1.0, color), 0.3);
#else
  color = min(color, 1.0);
  return min(12.92 * color, max(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 0.04));
#endif
}
