// Starlings over a roost, which react to their k nearest neighbors and turn by rolling (after
// Hildenbrandt, Carere and Hemelrijk 2010). An agent's `bank` is the tangent of its roll angle
// towards its local +x.

#include "core/behaviors/law/alarm.inl"

const int PLANAR = 1;  // 2D, seen from above, so nothing sinks
const int WAVES = 2;   // birds pass an alarm on, and zigzag when it reaches them
const int VARIANTS = 4;

struct Constants {
  real speed;
  real speed_response;  // the fraction of the speed error that one step removes
  real speed_trim;
  real inverse_speed_tolerance;
  real matching_response;  // the same for the difference from its neighbors' speed
  real inverse_separation_radius;
  real separation;
  real cohesion;
  real alignment;
  real whim;
  vec3 roost;  // its center, including the drift
  Period period;
  real inverse_roost_radius;
  real homing;
  real leveling;
  real climb_damping;
  real max_bank;
  real roll_response;
  real inverse_wave_speed;
  real zigzag;  // the largest bank that it adds
  real dt;
  RngState rng;
};

struct Pair {
  real unused;
};

struct Sums {
  vec3 headings;
  vec3 bearings;
  vec3 repulsion;
  real count;
  real speeds;
  real alarm;
};

Sums no_neighbors() {
  Sums sums;
  sums.headings = vec3(0.0);
  sums.bearings = vec3(0.0);
  sums.repulsion = vec3(0.0);
  sums.count = 0.0;
  sums.speeds = 0.0;
  sums.alarm = 0.0;
  return sums;
}

/// `neighbors` is always set, so the search has already applied the radius and the field of view.
Sums add_neighbor(Sums sums, Agent self, Neighbor other, Pair pair, Constants rule) {
  const real inverse = inversesqrt(other.distance_squared);
  const real overlap =
      max(1.0 - other.distance_squared * inverse * rule.inverse_separation_radius, 0.0);
  const real weight = zero_unless(other.is_other, real(1.0));
  sums.headings = add_scaled(sums.headings, weight, other.heading - self.heading);
  sums.bearings = add_scaled(sums.bearings, inverse, other.offset);
  sums.repulsion = add_scaled(sums.repulsion, overlap * overlap * inverse, other.offset);
  sums.count = sums.count + weight;
  sums.speeds = fma(weight, dot(other.velocity, other.heading), sums.speeds);
  if (has_option(WAVES)) {
    sums.alarm = max(sums.alarm, relayed_alarm(other, other.distance_squared * inverse,
                                               rule.inverse_wave_speed, rule.dt));
  }
  return sums;
}

vec3 side_of(Agent self) {
  return has_option(PLANAR) ? vec3(-self.heading.y, self.heading.x, 0.0)
                            : side_axis(self.heading, up_axis(3));
}

/// The sideways (local +x) acceleration back to the roost, strongest for a bird flying straight
/// out. It is continuous in distance and bearing, because a discontinuity would split the flock.
real homing_acceleration(Agent self, Constants rule) {
  const vec3 out_of_roost = nearest_image(self.position - rule.roost, rule.period);
  const vec3 outward =
      has_option(PLANAR) ? out_of_roost : perpendicular_part(out_of_roost, up_axis(3));
  const vec3 direction = unit(outward);
  const real beyond =
      clamp_between(fma(length(outward), rule.inverse_roost_radius, -1.0), 0.0, 1.0);
  const real sense = clamp_between(-5.0 * dot(direction, side_of(self)), -1.0, 1.0);
  return rule.homing * beyond * fma(dot(self.heading, direction), 0.5, 0.5) * sense;
}

vec3 desired_acceleration(Sums sums, Agent self, Constants rule) {
  const real fraction = 1.0 / max(sums.count, 1.0);
  const vec3 inward = fraction * sums.bearings;  // short within the flock, and long at its edge
  const vec3 social =
      (rule.cohesion * dot(inward, inward)) * inward +
      fraction * (rule.alignment * sums.headings - rule.separation * sums.repulsion);
  const real veer =
      rule.whim * fma(smooth_noise(rule.rng, self.id), 2.0, -1.0) + homing_acceleration(self, rule);
  const real below = nearest_image(rule.roost - self.position, rule.period).y;
  const real spring = rule.leveling * below - rule.climb_damping * self.velocity.y;
  const real climb = has_option(PLANAR) ? real(0.0) : spring;
  return add_scaled(social, veer, side_of(self)) + vec3(0.0, climb, 0.0);
}

/// A startled bird rolls one way and then the other (Hemelrijk, van Zuidam and Hildenbrandt 2015).
real zigzag_bank(Agent self, Constants rule) {
  const float ZIGZAG_TIME = 0.9F;
  const real turns = (self.alarm - ALARM_LEAD) * (1.0 / ZIGZAG_TIME);
  return zero_unless(turns > 0.0 && turns < 1.0, rule.zigzag * cos_sin_turns(turns).y);
}

real next_bank(Sums sums, Agent self, Constants rule) {
  real needed = dot(desired_acceleration(sums, self, rule), side_of(self)) * (1.0 / GRAVITY);
  if (has_option(WAVES)) needed = needed + zigzag_bank(self, rule);
  const real bank =
      fma(rule.roll_response, clamp_between(needed, -rule.max_bank, rule.max_bank) - self.bank,
          self.bank);
  return zero_unless(abs(bank) > 1e-20, bank);
}

/// Neighbors brake a bird, as it sees more of them ahead than behind, and a tolerant bird gives in
/// to that. So in company it aims for this much more speed, and gets its lift from this much less.
real speed_trim(Sums sums, Constants rule) { return min(sums.count, 1.0) * rule.speed_trim; }

/// One step's change of speed. The pull to the cruising speed is marginal: flat near it and steep
/// far from it, so that matching can correlate speeds across the flock (Cavagna et al. 2022).
real speed_change(Sums sums, real speed, Constants rule) {
  const real error = rule.speed + speed_trim(sums, rule) - speed;
  const real excess = min(abs(error) * rule.inverse_speed_tolerance, 1.0);
  const real lag = fma(-sums.count, speed, sums.speeds) / max(sums.count, 1.0);
  return fma(rule.matching_response, lag, excess * excess * rule.speed_response * error);
}

/// Sideways acceleration comes only from banked lift.
vec3 acceleration(Sums sums, Agent self, Constants rule) {
  const vec3 side = side_of(self);
  const real speed = length(self.velocity);
  const real bank = next_bank(sums, self, rule);
  // Without the cap, a bird that starts far too fast would loop ever faster.
  const real speed_ratio = min(speed / (rule.speed - speed_trim(sums, rule)), 2.0);
  const real lift = GRAVITY * speed_ratio * speed_ratio / sqrt(fma(bank, bank, 1.0));
  vec3 push = add_scaled(perpendicular_part(desired_acceleration(sums, self, rule), side),
                         lift * bank, side);
  if (!has_option(PLANAR))
    push = add_scaled(push, lift, cross(self.heading, side)) - GRAVITY * up_axis(3);
  if (has_option(PLANAR)) {
    // In 2D a bird cannot dive to regain speed, and a stalled flock would have no lift to turn
    // with.
    const real max_braking = 0.25 * rule.speed * rule.speed_response / rule.dt;
    push = add_scaled(push, max(-max_braking - dot(push, self.heading), 0.0), self.heading);
  }
  const real gain = speed_change(sums, speed, rule);
  const vec3 velocity = add_scaled(add_scaled(self.velocity, gain, self.heading), rule.dt, push);
  // However it is crowded, a bird does not brake into a stall.
  const real stall_speed = min(0.5 * rule.speed, speed);
  const vec3 flying =
      select(length(velocity) < stall_speed, stall_speed * unit(velocity), velocity);
  return acceleration_to(flying, self, rule.dt);
}

Guidance guidance(Sums sums, Agent self, Constants rule) {
  Guidance result = no_guidance();
  result.alarm = zero_unless(!is_startled(self.alarm), sums.alarm);
  return result;
}
