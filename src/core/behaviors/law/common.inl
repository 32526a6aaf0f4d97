// Types and helpers for all laws. Laws are written in the subset common to C++ and GLSL; see "Laws"
// in docs/internals/architecture.md. No include guard: each back end compiles this with each law.

#include "core/base/math/algebra.inl"
#include "core/base/math/random.inl"

/// Added to every squared distance, so that a law can divide by it. Coincident agents then have a
/// finite weight and a zero offset, and so do not push each other.
const float LEAST_DISTANCE_SQUARED = 1e-24F;

const float GRAVITY = 9.81F;

/// One agent's physical parameters, sampled from its species' ranges.
struct Traits {
  real min_speed;
  real max_speed;
  real drag;
  real radius;
  real response;  // the fraction of a new acceleration that `smoothing` passes in one step
  real bounce;
  real lifespan;  // NO_LIFESPAN if it never dies
  // Only one of these three is nonzero. `mass_of` sums them.
  real mass;
  real mass_by_area;
  real mass_by_volume;
};

const float NO_LIFESPAN = 1e30F;

real mass_of(Traits traits) {
  const real by_area = fma(traits.radius, traits.mass_by_volume, traits.mass_by_area);
  return fma(traits.radius * traits.radius, by_area, traits.mass);
}

/// The agent that a law acts on, before the step.
struct Agent {
  vec3 position;
  vec3 velocity;
  vec3 heading;
  Traits traits;
  bits id;
  real age;   // 0 if no species has a lifespan
  real bank;  // the result of its heading rule's `next_bank` in the last step, or 0
};

/// A candidate neighbor. Back ends also pass agents that are out of range, and the agent itself. A
/// law must add exactly zero for those, or results would depend on the search method.
struct Neighbor {
  vec3 offset;  // to its nearest periodic image
  real distance_squared;
  vec3 heading;
  mask is_other;
};

/// `threshold` is c·|c|, where c is the cosine of half the view angle. Comparing signed squares
/// tests cos(angle) >= c without a square root.
mask in_view(vec3 heading, Neighbor other, real threshold) {
  const real ahead = dot(heading, other.offset);
  return ahead * abs(ahead) >= threshold * other.distance_squared;
}

/// The multipole expansion of a distant group of agents, for a long-range law.
struct Cluster {
  vec3 offset;  // towards their centroid
  real count;
  // Second moments: the rows and trace of the sum of r·rᵀ, with r measured from the centroid.
  vec3 spread_x;
  vec3 spread_y;
  vec3 spread_z;
  real spread;
};

struct Steering {
  real max_steer;
  real speed;  // negative for each agent's own max_speed
};

/// Reynolds' steering: the acceleration that turns an agent's velocity towards `desired`. If that
/// is zero, it brakes.
vec3 steer(vec3 wish, Agent self, Steering steering) {
  const real speed = select(steering.speed < 0.0, self.traits.max_speed, steering.speed);
  return cap(speed * unit(wish) - self.velocity, steering.max_steer);
}

/// Like `steer`, but gives no acceleration if `desired` is zero.
vec3 pursue(vec3 wish, Agent self, Steering steering) {
  return select(is_zero(wish), vec3(0.0), steer(wish, self, steering));
}

/// What is left of an agent's velocity after a step of drag.
vec3 coasting_velocity(Agent self, real dt) { return exp(-self.traits.drag * dt) * self.velocity; }

/// The acceleration that makes the step end at `velocity`. Heading rules return this.
vec3 acceleration_to(vec3 velocity, Agent self, real dt) {
  return (1.0 / dt) * (velocity - coasting_velocity(self, dt));
}

/// A behavior's random key and the time, split into parts that floats hold exactly.
struct Beat {
  real first_key;
  real second_key;
  real whole;  // seconds or steps, which wrap at 2^23
  real fraction;
};

BitPair draw_of(Beat beat, bits id, bits number) {
  BitPair key;
  key.first = to_bits(beat.first_key);
  key.second = to_bits(beat.second_key);
  return random_bits(key, id, number);
}

real knot_of(Beat beat, bits id, bits number) {
  return to_fraction(draw_of(beat, id, number).first);
}

/// Per-agent value noise from 0 to 1. It eases to a new value once a second.
real wander(Beat beat, bits id) {
  const real time = beat.fraction + knot_of(beat, id, bits(0x800000U));
  const bits number = to_bits(beat.whole + floor(time));
  const real from = knot_of(beat, id, number & bits(0x7FFFFFU));
  const real to = knot_of(beat, id, (number + bits(1U)) & bits(0x7FFFFFU));
  return fma(ease(time - floor(time)), to - from, from);
}

/// Samples an agent's parameters uniformly between `low` and `high`. The two speeds share one
/// random number, so that the minimum stays below the maximum.
Traits draw_traits(Traits low, Traits high, BitPair key, bits id) {
  const BitPair draw = random_bits(key, id, bits(0U));
  const real pace = to_fraction(draw.first);
  const BitPair more = random_bits(key, id, bits(1U));
  Traits traits = low;
  traits.min_speed = fma(pace, high.min_speed - low.min_speed, low.min_speed);
  traits.max_speed = fma(pace, high.max_speed - low.max_speed, low.max_speed);
  traits.drag = fma(to_fraction(draw.second), high.drag - low.drag, low.drag);
  traits.radius = fma(to_fraction(more.first), high.radius - low.radius, low.radius);
  traits.lifespan = fma(to_fraction(more.second), high.lifespan - low.lifespan, low.lifespan);
  return traits;
}
