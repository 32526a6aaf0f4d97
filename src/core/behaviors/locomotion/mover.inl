// What perching.inl and walking.inl share.

/// An agent in the middle of its step. Its motion starts as what the behaviors gave it, and the
/// rest as its columns.
struct Mover {
  vec3 position;
  vec3 velocity;
  vec3 heading;
  real state;
  real support;  // its place in `on`, counted from 1, or 0
  vec3 anchor;
  vec3 normal;
  real timer;
  real height;      // of its center over the point that it stands on
  bool is_steered;  // its heading is set, and it has no minimum speed
  bool is_placed;   // nor need it be swept against the obstacles
};

vec3 world_up() { return vec3(0.0, 1.0, 0.0); }

vec3 level_part(vec3 v) { return vec3(v.x, 0.0, v.z); }

/// The horizontal direction of `v`, or `fallback` if it has none to speak of.
vec3 level_direction(vec3 v, vec3 fallback) {
  const vec3 level = level_part(v);
  return dot(level, level) > 1e-4 * dot(v, v) && !is_zero(level) ? unit(level) : fallback;
}

vec3 shortest_offset(vec3 offset) {
  if (world.boundary != BOUNDARY_WRAP) return offset;
  Period period;
  period.side = vec3(world.high) - vec3(world.low);
  period.inverse_side = reciprocal(period.side);
  return nearest_image(offset, period);
}

ObstacleFilter supports_of(LocomotionRule rule, bool is_inverted) {
  return filter_of(locomotion.obstacles, rule.first_support, rule.support_count, is_inverted);
}

bool has_support(Mover mover, LocomotionRule rule) {
  return mover.support >= 1.0 && mover.support <= real(rule.support_count);
}

int support_index(Mover mover, LocomotionRule rule) {
  return rule.first_support + int(mover.support) - 1;
}

/// How far support `s` carries a point in this step.
vec3 carry(int s, vec3 point) {
  return transform_point(locomotion.supports.at[s].displacement, point);
}

vec3 turn_with(int s, vec3 v) {
  return v + transform_vector(locomotion.supports.at[s].displacement, v);
}

real flight_speed(Agent self, real given) {
  if (given > 0.0) return given;
  return self.params.max_speed < 1e20 ? 0.5 * (self.params.min_speed + self.params.max_speed) : 8.0;
}

/// One step's change to a speed along a direction. It turns with a time constant of `lag`, and
/// comes about in a level turn instead of stopping.
vec3 fly_towards(vec3 velocity, vec3 direction, real speed, real max_steer, real lag, real dt) {
  const real now = length(velocity);
  const vec3 forward = now > max_steer * dt ? (1.0 / now) * velocity : direction;
  const real cosine = dot(direction, forward);
  vec3 lateral = perpendicular_part(direction, forward);
  if (cosine < 0.0) {
    const vec3 side = side_axis(forward, world_up());
    lateral = unit(add_scaled(lateral, -cosine * sign_of(dot(lateral, side)), side));
  }
  const vec3 turn = clamp_length((now * min(dt / lag, 1.0)) * lateral, max_steer * dt);
  const real next = now + clamp_between(speed - now, -0.7 * max_steer * dt, 0.7 * max_steer * dt);
  const vec3 wanted = next * unit(add_scaled(turn, max(now, 1e-9), forward));
  return velocity + clamp_length(wanted - velocity, 1.25 * max_steer * dt);
}
