// What every law may use. Laws are written in the subset common to C++ and GLSL; see "Laws" in
// docs/architecture.md. No include guard: each back end compiles this beside each law.

#include "base/random.inl"

/// Added to every squared distance, so that a law may divide by one. Agents that coincide then
/// have a finite weight and an offset of zero, and so give each other no direction.
const float LEAST_DISTANCE_SQUARED = 1e-24F;

/// A vector whose square is less than this has no direction that a float could hold.
const float LEAST_LENGTH_SQUARED = 1e-30F;

/// An agent's share of its species' keys.
struct Traits {
  real min_speed;
  real max_speed;
  real drag;
  real radius;
  real response;  // the share of a new acceleration that `smoothing` lets through in one step
  real bounce;
};

/// The agent that a law acts on, before the step.
struct Agent {
  vec3 position;
  vec3 velocity;
  vec3 heading;
  Traits traits;
};

/// An agent that may be near. Back ends also offer ones that are out of range, and the agent
/// itself. A law must add exactly nothing for those, or the take would depend on the search.
struct Neighbor {
  vec3 offset;  // towards its nearest image
  real distance_squared;
  vec3 heading;
  mask is_other;
};

real clamp_between(real x, real low, real high) { return min(max(x, low), high); }

mask is_zero(vec3 v) { return dot(v, v) < LEAST_LENGTH_SQUARED; }

/// unit(0) is 0.
vec3 unit(vec3 v) { return keep(!is_zero(v), 1.0 / length(v)) * v; }

/// Shortens `v` to `limit` if it is longer.
vec3 cap(vec3 v, real limit) {
  const real size = length(v);
  return select(size > limit, limit / size, real(1.0)) * v;
}

/// Reynolds' steering: the acceleration that turns `velocity` towards `speed` along `wish`.
/// A zero wish asks to stop.
vec3 steer(vec3 wish, vec3 velocity, real speed, real max_steer) {
  return cap(speed * unit(wish) - velocity, max_steer);
}

/// Draws an agent's traits between the ends of their ranges. The two speeds share one draw, so
/// that the minimum stays below the maximum.
Traits draw_traits(Traits low, Traits high, BitPair key, bits id) {
  const BitPair draw = random_bits(key, id, bits(0U));
  const real pace = to_fraction(draw.first);
  const real size = to_fraction(random_bits(key, id, bits(1U)).first);
  Traits traits = low;
  traits.min_speed = fma(pace, high.min_speed - low.min_speed, low.min_speed);
  traits.max_speed = fma(pace, high.max_speed - low.max_speed, low.max_speed);
  traits.drag = fma(to_fraction(draw.second), high.drag - low.drag, low.drag);
  traits.radius = fma(size, high.radius - low.radius, low.radius);
  return traits;
}
