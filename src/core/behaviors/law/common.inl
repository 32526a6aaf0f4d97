// Types and helpers for all laws. Laws are written in the subset common to C++ and GLSL; see
// docs/internals/laws.md. No include guard: each back end compiles this with each law.

#include "core/base/math/algebra.inl"
#include "core/base/math/random.inl"

/// Added to every squared distance, so that a law can divide by it. Coincident agents then have a
/// finite weight and a zero offset, and so do not push each other.
const float MIN_DISTANCE_SQUARED = 1e-24F;

const float GRAVITY = 9.81F;

/// The values of the `state` column.
const float STATE_FREE = 0.0F;
const float STATE_LANDING = 1.0F;
const float STATE_PERCHED = 2.0F;
const float STATE_WALKING = 3.0F;

/// One agent's physical parameters, sampled from its species' ranges.
struct AgentParams {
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

real mass_of(AgentParams params) {
  const real by_area = fma(params.radius, params.mass_by_volume, params.mass_by_area);
  return fma(params.radius * params.radius, by_area, params.mass);
}

/// The agent that a law acts on, before the step.
struct Agent {
  vec3 position;
  vec3 velocity;
  vec3 heading;
  AgentParams params;
  bits id;
  real age;       // 0 if no species has a lifespan
  real bank;      // the result of its heading rule's `next_bank` in the last step, or 0
  real progress;  // the same for the `next_progress` of the law that it is given to
  real alarm;     // see alarm.inl
};

/// A candidate neighbor. Back ends also pass agents that are out of range, and the agent itself. A
/// law must add exactly zero for those, or results would depend on the search method.
struct Neighbor {
  vec3 offset;  // to its nearest periodic image
  real distance_squared;
  vec3 heading;
  vec3 velocity;
  mask is_other;
  bits id;
  real alarm;
};

#include "core/behaviors/law/guidance.inl"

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
  vec3 moment_x;
  vec3 moment_y;
  vec3 moment_z;
  real moment_trace;
};

/// The sides of a wrapping world. Both are zero on an axis that does not wrap.
struct Period {
  vec3 side;
  vec3 inverse_side;
};

/// The shortest offset that is equivalent to `offset` in a wrapping world.
vec3 nearest_image(vec3 offset, Period period) {
  const vec3 images = fma(offset, period.inverse_side, vec3(0.5));
  return offset - period.side * vec3(floor(images.x), floor(images.y), floor(images.z));
}

#include "core/behaviors/law/steering.inl"

/// What is left of an agent's velocity after a step of drag.
vec3 coasting_velocity(Agent self, real dt) { return exp(-self.params.drag * dt) * self.velocity; }

/// The velocity that a unit acceleration adds over a step, against drag: (1 - exp(-drag·dt))/drag.
real impulse_time(real drag, real dt) {
  const real x = drag * dt;
  // For small x the formula cancels, so its Taylor series takes over.
  const real tail = fma(fma(fma(x, -1.0 / 720.0, 1.0 / 120.0), x, -1.0 / 24.0), x, 1.0 / 6.0);
  return dt * select(x < 0.25, fma(fma(tail, x, -0.5), x, 1.0), (1.0 - exp(-x)) / max(x, 0.25));
}

/// The acceleration that makes the step end at `velocity`. Heading rules return this.
vec3 acceleration_to(vec3 velocity, Agent self, real dt) {
  return (1.0 / impulse_time(self.params.drag, dt)) * (velocity - coasting_velocity(self, dt));
}

/// A behavior's random key and the time, split into parts that floats hold exactly.
struct RngState {
  real first_key;
  real second_key;
  real whole;  // seconds or steps, which wrap at 2^23
  real fraction;
};

BitPair random_draw(RngState rng, bits id, bits counter) {
  BitPair key;
  key.first = to_bits(rng.first_key);
  key.second = to_bits(rng.second_key);
  return random_bits(key, id, counter);
}

real noise_knot(RngState rng, bits id, bits counter) {
  return to_uniform(random_draw(rng, id, counter).first);
}

/// An agent's own number from `low` to `low` + `width`, which never changes.
real draw_once(real low, real width, RngState rng, bits id) {
  return fma(noise_knot(rng, id, bits(0x800001U)), width, low);
}

/// Per-agent value noise from 0 to 1. It eases to a new value once a second.
real smooth_noise(RngState rng, bits id) {
  const real time = rng.fraction + noise_knot(rng, id, bits(0x800000U));
  const bits counter = to_bits(rng.whole + floor(time));
  const real from = noise_knot(rng, id, counter & bits(0x7FFFFFU));
  const real to = noise_knot(rng, id, (counter + bits(1U)) & bits(0x7FFFFFU));
  return fma(cubic_ease(time - floor(time)), to - from, from);
}

/// The random numbers of an agent's radius and of its lifespan.
BitPair size_draw(BitPair key, bits id) { return random_bits(key, id, bits(1U)); }

/// Samples an agent's parameters uniformly between `low` and `high`. The two speeds share one
/// random number, so that the minimum stays below the maximum.
AgentParams sample_params(AgentParams low, AgentParams high, BitPair key, bits id) {
  const BitPair draw = random_bits(key, id, bits(0U));
  const real speed_fraction = to_uniform(draw.first);
  AgentParams params = low;
  params.min_speed = fma(speed_fraction, high.min_speed - low.min_speed, low.min_speed);
  params.max_speed = fma(speed_fraction, high.max_speed - low.max_speed, low.max_speed);
  params.drag = fma(to_uniform(draw.second), high.drag - low.drag, low.drag);
  if (any(high.radius > low.radius || high.lifespan > low.lifespan)) {
    const BitPair more = size_draw(key, id);
    params.radius = fma(to_uniform(more.first), high.radius - low.radius, low.radius);
    params.lifespan = fma(to_uniform(more.second), high.lifespan - low.lifespan, low.lifespan);
  }
  return params;
}
