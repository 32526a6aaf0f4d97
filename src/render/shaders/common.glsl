// Specialization constants, uniforms and helpers for the renderer's shaders.
#include "render/shaders/render_types.inl"

// In the order of `RenderContext::specialization`. These are not uniforms because software drivers
// run both arms of any branch that is not constant.
layout(constant_id = 0) const uint VARIANT = 0;
layout(constant_id = 1) const uint STYLE = 0;
layout(constant_id = 2) const uint COLOR_BY = 0;
layout(constant_id = 3) const uint PANORAMA = 0;
layout(constant_id = 4) const bool IS_2D = false;
layout(constant_id = 5) const bool IS_TRANSPARENT = false;
layout(constant_id = 6) const bool HAS_MESHES = false;
layout(constant_id = 7) const bool OBSTACLE_SHADOWS = false;
layout(constant_id = 8) const bool AGENT_SHADOWS = false;
layout(constant_id = 9) const bool HAS_AGENT_LAYER = false;  // agents are supersampled

const bool IS_UNDERWATER = STYLE == 1;
const bool IS_DARK = STYLE == 2;
const bool HAS_PANORAMA = PANORAMA > 0;
const bool IS_HDR = PANORAMA == 2;

const float PI = 3.14159265;

layout(binding = BIND_VIEW) uniform Uniforms { ViewUniforms view; };

// Rebuilds `SceneConstants` from its floats, each of which is a specialization constant.
#define PART(name, k) layout(constant_id = FIRST_SCENE_CONSTANT + k) const float name = 0.0;
#define QUAD(k)                                                                      \
  PART(X##k, 4 * k) PART(Y##k, 4 * k + 1) PART(Z##k, 4 * k + 2) PART(W##k, 4 * k + 3) \
  const vec4 Q##k = vec4(X##k, Y##k, Z##k, W##k);
QUAD(0) QUAD(1) QUAD(2) QUAD(3) QUAD(4) QUAD(5) QUAD(6) QUAD(7) QUAD(8) QUAD(9) QUAD(10) QUAD(11)
SceneConstants scene = SceneConstants(mat4(Q0, Q1, Q2, Q3), Q4.xyz, Q4.w, Q5.xyz, Q5.w, Q6.xyz, Q6.w, Q7.xyz, Q7.w,
                          Q8.xyz, Q8.w, Q9.xyz, Q9.w, Q10.xyz, Q10.w, Q11.xyz, Q11.w);

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float squared(float x) { return x * x; }
float max_component(vec3 v) { return max(v.x, max(v.y, v.z)); }
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

vec4 project(vec3 point) { return view.to_clip * vec4(point - view.eye, 1.0); }

/// The backdrop's inputs for a pixel. They are linear in the pixel's position, so they interpolate.
struct BackdropVaryings {
  vec4 dir;     // the view ray, not normalized; w is the time
  vec4 coords;  // xy: offset from the image center, in diagonals; zw: position in a 2D world
};

BackdropVaryings backdrop_varyings(vec2 pixel) {
  vec2 offset = pixel - 0.5 * view.resolution;
  vec3 lateral = offset.x * view.right - offset.y * view.up;
  // A 2D world is shown as an upright plane in front of the horizon.
  vec3 dir = IS_2D ? vec3(offset.x, 0.55 * view.resolution.y - offset.y, -1.5 * view.resolution.y)
                     : view.focal * view.forward + lateral;
  return BackdropVaryings(vec4(dir, view.time),
                 vec4(offset / length(view.resolution), (view.eye + lateral / view.focal).xy));
}

/// The vector from the eye to a point, with the distance at which fog starts in w.
vec4 ray_to(vec3 point) { return vec4(point - view.eye, view.fog_start); }

/// Colors are unchanged up to a knee, and then roll off towards white, as in the shoulder of
/// Khronos's PBR Neutral curve. A 2D world and the dark style get only the exposure.
vec3 tone_map(vec3 color) {
  color *= scene.exposure;
  if (IS_2D || IS_DARK) return color;
  const float KNEE = 0.8;
  float peak = max(max_component(color), KNEE);
  float eased = 1.0 - squared(1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
  return mix(vec3(eased), color * (eased / peak), 1.0 / (1.0 + 0.2 * (peak - eased)));
}
