// What every law may use. Laws are written in the subset common to C++ and GLSL; see "Laws" in
// docs/architecture.md. No include guard: each back end compiles this beside each law.

#include "core/base/math/algebra.inl"
#include "core/base/math/random.inl"

/// Added to every squared distance, so that a law may divide by one. Agents that coincide then
/// have a finite weight and an offset of zero, and so give each other no direction.
const float LEAST_DISTANCE_SQUARED = 1e-24F;

const float GRAVITY = 9.81F;

/// An agent's share of its species' keys.
struct Traits {
  real min_speed;
  real max_speed;
  real drag;
  real radius;
  real response;  // the share of a new acceleration that `smoothing` lets through in one step
  real bounce;
  real lifespan;  // NO_LIFESPAN if it never dies
  // Only one of these three is not 0. `mass_of` adds them up.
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
  real bank;  // what its heading rule's `next_bank` gave in the last step, or 0
};

/// An agent that may be near. Back ends also offer ones that are out of range, and the agent
/// itself. A law must add exactly nothing for those, or the take would depend on the search.
struct Neighbor {
  vec3 offset;  // towards its nearest image
  real distance_squared;
  vec3 heading;
  mask is_other;
};

/// `threshold` is c·|c|, where c is the cosine of half the view angle. With both sides times their
/// own size, cos(angle) >= c needs no square root.
mask in_view(vec3 heading, Neighbor other, real threshold) {
  const real ahead = dot(heading, other.offset);
  return ahead * abs(ahead) >= threshold * other.distance_squared;
}

/// Many agents, as a law of the far field sees them from a distance.
struct Cluster {
  vec3 offset;  // towards their centroid
  real count;
  // The rows of the sum of r·rᵀ, where r runs from the centroid to each agent, and its trace.
  vec3 spread_x;
  vec3 spread_y;
  vec3 spread_z;
  real spread;
};

struct Steering {
  real max_steer;
  real speed;  // negative for each agent's own max_speed
};

/// Reynolds' steering: the acceleration that turns an agent's velocity towards `wish`. A zero wish
/// asks to stop.
vec3 steer(vec3 wish, Agent self, Steering steering) {
  const real speed = select(steering.speed < 0.0, self.traits.max_speed, steering.speed);
  return cap(speed * unit(wish) - self.velocity, steering.max_steer);
}

/// The same, but a zero wish asks for nothing.
vec3 pursue(vec3 wish, Agent self, Steering steering) {
  return select(is_zero(wish), vec3(0.0), steer(wish, self, steering));
}

/// What is left of an agent's velocity after a step of drag.
vec3 coasting_velocity(Agent self, real dt) { return exp(-self.traits.drag * dt) * self.velocity; }

/// What a heading rule returns, so that the step ends at `velocity`.
vec3 acceleration_to(vec3 velocity, Agent self, real dt) {
  return (1.0 / dt) * (velocity - coasting_velocity(self, dt));
}

/// A behavior's stream of random numbers, and the time, in parts that floats hold exactly.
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

/// Smooth noise from 0 to 1, which differs for each agent. It eases to a new value once a second.
real wander(Beat beat, bits id) {
  const real time = beat.fraction + knot_of(beat, id, bits(0x800000U));
  const bits number = to_bits(beat.whole + floor(time));
  const real from = knot_of(beat, id, number & bits(0x7FFFFFU));
  const real to = knot_of(beat, id, (number + bits(1U)) & bits(0x7FFFFFU));
  return fma(ease(time - floor(time)), to - from, from);
}

/// Draws an agent's traits between the ends of their ranges. The two speeds share one draw, so
/// that the minimum stays below the maximum.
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
