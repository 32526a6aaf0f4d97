// Steers towards a point, the nearest neighbor or the nearest surface, or away from it. With
// pursuit, evasion and arrival (Reynolds 1999), and arrival at a given time.

#include "core/behaviors/law/arrival.inl"

const int NEAREST = 1;
/// It reads its neighbors' velocities. Without NEAREST, this is the variant that runs on the prey,
/// with the seekers as neighbors.
const int RELATIVE = 2;
const int VARIANTS = 4;

struct Constants {
  vec3 target;
  vec3 target_velocity;
  Period period;
  real radius_squared;
  real sense;  // 1 to seek and -1 to flee
  real weight;
  Steering steering;
  real catch_radius_squared;
  real dt;
  real leads;       // 1 or 0
  real arrive;      // 0 if it does not stop
  real time_left;   // until the earliest agent is due; negative if none is
  real time_width;  // from then until the latest
  RngState rng;
};

struct Pair {
  real unused;
};

struct Sums {
  vec3 offset;
  real distance_squared;
  vec3 velocity;
};

Sums no_neighbors() {
  Sums sums;
  sums.offset = vec3(0.0);
  sums.distance_squared = 1e37;
  sums.velocity = vec3(0.0);
  return sums;
}

bool is_prey() { return has_option(RELATIVE) && !has_option(NEAREST); }

/// The squared distance at which two agents pass in this step, if they hold their velocities.
real closest_approach(Agent self, Neighbor other, real dt) {
  const vec3 closing = dt * (self.velocity - other.velocity);
  const vec3 miss = add_scaled(other.offset, -closest_on_segment(closing, other.offset), closing);
  return dot(miss, miss);
}

Sums add_neighbor(Sums sums, Agent self, Neighbor other, Pair pair, Constants rule) {
  const real squared = is_prey() ? closest_approach(self, other, rule.dt) : other.distance_squared;
  const mask nearer = other.is_other && other.distance_squared < rule.radius_squared &&
                      squared < sums.distance_squared;
  sums.offset = select(nearer, other.offset, sums.offset);
  sums.distance_squared = select(nearer, squared, sums.distance_squared);
  if (has_option(RELATIVE) && has_option(NEAREST))
    sums.velocity = select(nearer, other.velocity, sums.velocity);
  return sums;
}

Sums add_surface(Sums sums, Agent self, Neighbor surface, Constants rule) {
  Pair pair;
  pair.unused = 0.0;
  return add_neighbor(sums, self, surface, pair, rule);
}

mask is_killed(Sums sums, Agent self, Constants rule) {
  return is_prey() ? sums.distance_squared < rule.catch_radius_squared : false_mask();
}

vec3 killer_offset(Sums sums) { return sums.offset; }

/// The target as an agent sees it.
struct Target {
  vec3 offset;
  vec3 velocity;
  mask is_in_range;
};

Target target_of(Sums sums, Agent self, Constants rule) {
  Target target;
  target.offset =
      has_option(NEAREST) ? sums.offset : nearest_image(rule.target - self.position, rule.period);
  target.velocity = has_option(NEAREST) ? sums.velocity : rule.target_velocity;
  target.is_in_range = dot(target.offset, target.offset) < rule.radius_squared;
  if (has_option(NEAREST)) target.is_in_range = sums.distance_squared < rule.radius_squared;
  return target;
}

/// How far ahead to predict the target. A pursuer takes the time to intercept it, within a limit.
/// An evader takes less than the target needs to reach it, and so never runs towards it.
real lead_time(Target target, real speed, Constants rule) {
  const real distance = length(target.offset);
  const real receding = dot(target.offset, target.velocity);
  const real surplus = fma(speed, speed, -dot(target.velocity, target.velocity));
  const real root = sqrt(max(fma(surplus * distance, distance, receding * receding), 0.0));
  const real intercept = distance * distance / max(root - receding, 1e-20);
  return select(rule.sense > 0.0, min(intercept, 3.0 * distance / max(speed, 1e-9)),
                distance / max(speed + length(target.velocity), 1e-9));
}

real max_acceleration(Constants rule) { return abs(rule.weight) * rule.steering.max_steer; }

/// What stops it within `arrive`, or as much as it can keep up.
real arrival_braking(real cruise, Constants rule) {
  return max(min(0.5 * cruise * cruise / rule.arrive, 0.6 * max_acceleration(rule)), 1e-9);
}

/// How far arrival has taken over from plain seeking, from 0 to 1.
real arrival_weight(Target target, Agent self, Constants rule) {
  if (!any(rule.arrive > 0.0)) return real(0.0);
  const real cruise = max(cruise_speed(self, rule.steering), length(self.velocity));
  const real reach = max(0.5 * cruise * cruise / arrival_braking(cruise, rule), 1e-9);
  return clamp_between(4.0 - 2.5 * length(target.offset) / reach, 0.0, 1.0);
}

real time_left(Agent self, Constants rule) {
  if (!any(rule.time_width > 0.0)) return rule.time_left;
  return draw_once(rule.time_left, rule.time_width, rule.rng, self.id);
}

mask is_due(real seconds, Constants rule) { return seconds > 0.5 * rule.dt; }

vec3 acceleration(Sums sums, Agent self, Constants rule) {
  if (is_prey()) return vec3(0.0);
  const Target target = target_of(sums, self, rule);
  vec3 offset = target.offset;
  if (any(rule.leads > 0.0)) {
    const real ahead = lead_time(target, cruise_speed(self, rule.steering), rule);
    offset = add_scaled(offset, ahead, target.velocity);
  }
  const vec3 desired = zero_unless(target.is_in_range, rule.sense) * offset;
  if (any(rule.sense < 0.0)) return rule.weight * steer_along(desired, self, rule.steering);
  const real weight = zero_unless(!is_due(time_left(self, rule), rule),
                                  rule.weight * (1.0 - arrival_weight(target, self, rule)));
  return weight * steer_onto(desired, rule.weight, self, rule.steering);
}

/// The velocity that covers `offset` in this time. An agent that cannot go so slowly takes the arc
/// of a circle that is long enough, to the side that it already heads for.
vec3 paced_velocity(vec3 offset, real seconds, real cruise, Agent self, Constants rule) {
  const real needed = length(offset) / seconds;
  const real speed = max(min(needed, cruise), self.params.min_speed);
  // The angle between an arc and its chord, which solves sin(x) / x = needed / speed closely.
  const real surplus = max(1.0 - needed / max(speed, 1e-20), 0.0);
  const vec3 angle = cos_sin_turns(0.38985 * sqrt(surplus) * fma(0.2825 * surplus, surplus, 1.0));
  const vec3 direction = unit(offset);
  const vec3 side = turning_side(direction, self.heading, rule.steering.is_planar > 0.0);
  return speed * add_scaled(angle.x * direction, angle.y, side);
}

/// It paces itself, and then flies the path of least effort that ends on the target at the right
/// time (Bryson and Ho 1969). In the last seconds, or if it is running late, nothing else steers.
Guidance timed_guidance(Target target, real seconds, real cruise, Agent self, Constants rule) {
  const mask stops = rule.arrive > 0.0;
  const real moving = max(seconds - zero_unless(stops, min(seconds / 3.0, 0.67)), rule.dt);
  const vec3 mark = add_scaled(target.offset, min(seconds, 2.0), target.velocity);
  const vec3 pacing = tracking_change(paced_velocity(mark, moving, cruise, self, rule),
                                      self.velocity, max_acceleration(rule), rule.dt);

  const real horizon = max(seconds, 4.0 * rule.dt);
  const vec3 closing = seconds * (self.velocity - target.velocity);
  const vec3 miss =
      select(stops, 6.0 * target.offset - 4.0 * closing, 3.0 * (target.offset - closing));
  const vec3 correction =
      clamp_length((rule.dt / (horizon * horizon)) * miss, 2.0 * max_acceleration(rule) * rule.dt);

  const real ending = clamp_between(2.2 - seconds, 0.0, 1.0);
  const real lateness = fma(5.0, length(mark) / max(moving * cruise, 1e-20), -2.5);
  const vec3 change = add_scaled(pacing, ending, correction - pacing);
  Guidance result = no_guidance();
  result.control = max(ending, clamp_between(lateness, 0.0, 1.0));
  result.velocity = clamp_length(self.velocity + change, self.params.max_speed) -
                    (1.0 - result.control) * self.velocity;
  result.stopping = ending;
  return result;
}

Guidance guidance(Sums sums, Agent self, Constants rule) {
  const Target target = target_of(sums, self, rule);
  const real cruise = cruise_speed(self, rule.steering);
  const mask acts = target.is_in_range && rule.weight > 0.0;
  const real seconds = time_left(self, rule);
  const mask is_timed = acts && is_due(seconds, rule);
  Guidance result = no_guidance();
  if (any(rule.arrive > 0.0)) {
    const vec3 desired = target.velocity + arrival_velocity(target.offset, self, cruise,
                                                            arrival_braking(cruise, rule), rule.dt);
    result.stopping = zero_unless(acts, arrival_weight(target, self, rule));
    result.velocity =
        result.stopping * tracking_change(desired, self.velocity, max_acceleration(rule), rule.dt);
  }
  if (any(is_timed)) {
    const Guidance timed = timed_guidance(target, seconds, cruise, self, rule);
    result.velocity = select(is_timed, timed.velocity, result.velocity);
    result.control = zero_unless(is_timed, timed.control);
    result.stopping = select(is_timed, timed.stopping, result.stopping);
  }
  return result;
}
