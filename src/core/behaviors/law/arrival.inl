// Coming to rest on a point, which may move (after Reynolds' arrival).

/// The time constant with which the last of the distance is closed.
real settling_time(real dt) { return max(4.0 * dt, 0.2); }

/// The velocity, relative to the point at `offset`, from which a constant `braking` stops there.
/// It is zero within a twentieth of the agent's radius, where rounding would make it spin.
vec3 arrival_velocity(vec3 offset, Agent self, real cruise, real braking, real dt) {
  const real distance = length(offset);
  const real speed = min(min(cruise, sqrt(2.0 * braking * distance)), distance / settling_time(dt));
  return zero_unless(distance > 0.05 * self.params.radius, speed) * unit(offset);
}

/// One step's change from `velocity` towards `desired`, which critically damps an arrival.
vec3 tracking_change(vec3 desired, vec3 velocity, real max_acceleration, real dt) {
  const real gain = select(is_zero(desired), real(1.0), 4.0 * dt / settling_time(dt));
  return clamp_length(gain * (desired - velocity), max_acceleration * dt);
}
