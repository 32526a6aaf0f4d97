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
layout(constant_id = 10) const bool HAS_LENS_BLUR = false;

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
QUAD(0) QUAD(1) QUAD(2) QUAD(3) QUAD(4) QUAD(5) QUAD(6) QUAD(7) QUAD(8) QUAD(9) QUAD(10) QUAD(11) QUAD(12)
SceneConstants scene = SceneConstants(mat4(Q0, Q1, Q2, Q3), Q4.xyz, Q4.w, Q5.xyz, Q5.w, Q6.xyz, Q6.w, Q7.xyz, Q7.w,
                          Q8.xyz, Q8.w, Q9.xyz, Q9.w, Q10.xyz, Q10.w, Q11.xyz, Q11.w, Q12.x, Q12.y, Q12.z, Q12.w);

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float squared(float x) { return x * x; }
float max_component(vec3 v) { return max(v.x, max(v.y, v.z)); }
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

vec4 project(vec3 point) { return view.to_clip * vec4(point - view.eye, 1.0); }

/// What blurs a point. Both are linear in its position, so they interpolate.
struct BlurVaryings {
  vec4 now;  // its pixel times z, z, and its inverse depth times z
  vec3 earlier;
};

/// `ray` is from the eye. With a w of 0, it is a direction.
BlurVaryings blur_varyings(vec4 ray, vec3 velocity) {
  if (!HAS_LENS_BLUR) return BlurVaryings(vec4(0.0), vec3(0.0));
  vec3 to_pixels = vec3(0.5 * view.resolution, 1.0);
  vec3 now = to_pixels * (view.to_clip * ray).xyw;
  vec3 earlier = to_pixels * (view.to_earlier_clip * (ray - vec4(view.shutter * velocity, 0.0))).xyw;
  return BlurVaryings(vec4(now, scene.world_diagonal * ray.w), earlier);
}

/// The pixels that a point moves while the shutter is open, and its inverse depth, in world
/// diagonals. lens_blur.cpp reads these.
vec4 blur_of(BlurVaryings point) {
  if (!HAS_LENS_BLUR) return vec4(0.0);
  vec3 now = point.now.xyw / point.now.z;
  vec2 earlier = point.earlier.xy / max(point.earlier.z, 0.1 * point.now.z);
  return vec4(clamp(vec3(now.xy - earlier, now.z), -1e4, 1e4), 1.0);
}

vec4 blur_at(vec3 point, vec3 velocity) { return blur_of(blur_varyings(vec4(point - view.eye, 1.0), velocity)); }

/// The backdrop's inputs for a pixel. They are linear in the pixel's position, so they interpolate.
struct BackdropVaryings {
  vec4 dir;     // the view ray, not normalized; w is the time
  vec4 coords;  // xy: offset from the image center, in diagonals; zw: position in a 2D world
  vec3 surface;  // under water: the eye's x and z, and its depth, in world diagonals
};

BackdropVaryings backdrop_varyings(vec2 pixel) {
  vec2 offset = pixel - 0.5 * view.resolution;
  vec3 lateral = offset.x * view.right - offset.y * view.up;
  // A 2D world is shown as an upright plane in front of the horizon.
  vec3 dir = IS_2D ? vec3(offset.x, 0.55 * view.resolution.y - offset.y, -1.5 * view.resolution.y)
                     : view.focal * view.forward + lateral;
  return BackdropVaryings(vec4(dir, view.time),
                 vec4(offset / length(view.resolution), (view.eye + lateral / view.focal).xy),
                 vec3(view.eye.xz, max(scene.box_high.y - view.eye.y, 0.02 * scene.world_diagonal)) / scene.world_diagonal);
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
