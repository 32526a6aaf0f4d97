// Steering (Reynolds 1999), extended to agents that have a minimum speed. Part of common.inl.

struct Steering {
  real max_steer;
  real speed;      // negative for each agent's own max_speed
  real is_planar;  // 1 in a 2D world
};

real cruise_speed(Agent self, Steering steering) {
  return select(steering.speed < 0.0, self.params.max_speed, steering.speed);
}

/// The acceleration that turns an agent's velocity towards `desired`. If that is zero, it brakes.
vec3 steer(vec3 desired, Agent self, Steering steering) {
  return clamp_length(cruise_speed(self, steering) * unit(desired) - self.velocity,
                      steering.max_steer);
}

/// The unit vector from `heading` towards `desired`. If that is straight behind, either side will
/// do.
vec3 turning_side(vec3 heading, vec3 desired, mask is_planar) {
  const vec3 lateral = perpendicular_part(desired, heading);
  const vec3 any_side =
      select(is_planar, vec3(-heading.y, heading.x, 0.0), side_axis(heading, up_axis(3)));
  return select(dot(lateral, lateral) < 1e-10, any_side, unit(lateral));
}

/// A change of velocity, split along the heading and across it.
struct Maneuver {
  real forward;
  real sideways;  // never negative
  vec3 side;
  real slowness;  // 1 at the minimum speed, falling to 0 at a quarter above it
};

/// The change to a velocity of `speed` along the unit vector `direction`. The minimum speed would
/// cancel any braking, so near it the braking that a turn calls for goes into the turn instead.
Maneuver maneuver_to(vec3 direction, real speed, Agent self, Steering steering) {
  const real now = length(self.velocity);
  const real cosine = dot(direction, self.heading);
  Maneuver change;
  change.side = turning_side(self.heading, direction, steering.is_planar > 0.0);
  change.slowness = clamp_between(5.0 - 4.0 * now / max(self.params.min_speed, 1e-20), 0.0, 1.0);
  const real forward = fma(speed, cosine, -now);
  const real sideways = speed * dot(direction, change.side);
  const real redirected = change.slowness * max(min(-forward, speed * (1.0 - cosine)), 0.0);
  change.forward = forward + redirected;
  change.sideways = sqrt(fma(sideways, sideways, redirected * redirected));
  return change;
}

/// `change` for an agent with a minimum speed, and `steer` for one without. Zero if `desired` is.
vec3 steering_of(Maneuver change, vec3 desired, Agent self, Steering steering) {
  const vec3 turn = clamp_length(
      add_scaled(change.forward * self.heading, change.sideways, change.side), steering.max_steer);
  return select(is_zero(desired), vec3(0.0),
                select(self.params.min_speed > 0.0, turn, steer(desired, self, steering)));
}

/// Steers along a direction, from any heading and at any speed limits.
vec3 steer_along(vec3 desired, Agent self, Steering steering) {
  const real speed = max(cruise_speed(self, steering), self.params.min_speed);
  return steering_of(maneuver_to(unit(desired), speed, self, steering), desired, self, steering);
}

/// Steers onto the point at `offset`, for a behavior of this `weight`. An agent that cannot stop
/// would circle the point under `steer`. So it follows the arc that leads there (pure pursuit), at
/// a speed at which it can. If the point is inside its tightest turn, it first flies clear.
vec3 steer_onto(vec3 offset, real weight, Agent self, Steering steering) {
  const float MARGIN = 1.5F;  // on the acceleration that an arc needs, so that errors die out
  const vec3 direction = unit(offset);
  const real curvature =
      2.0 * length(perpendicular_part(direction, self.heading)) / max(length(offset), 1e-12);
  const real min_speed = self.params.min_speed;
  const real arc_speed = sqrt(abs(weight) * steering.max_steer / max(MARGIN * curvature, 1e-12));
  Maneuver change = maneuver_to(
      direction, max(min(cruise_speed(self, steering), arc_speed), min_speed), self, steering);
  const real needed = MARGIN * curvature * dot(self.velocity, self.velocity);
  change.sideways = max(change.sideways, min(needed / max(abs(weight), 1e-6), 1e15));
  const mask is_too_close = arc_speed < min_speed && dot(direction, self.heading) < 0.0;
  change.sideways =
      select(is_too_close, min(change.sideways, steering.max_steer) * (1.0 - change.slowness),
             change.sideways);
  return steering_of(change, offset, self, steering);
}
