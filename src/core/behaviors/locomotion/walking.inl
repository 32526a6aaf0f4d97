// Walking. The body rolls over the surface as a sphere would, so it needs no connected mesh, rounds
// every edge, and bridges creases that are narrower than it is.
//
// The nearest point is searched for only when the agent has gone WALK_SKIN radii from `anchor`,
// which is where the last search put it. Until then it keeps to the plane of `normal`, and no
// surface is near enough to cross. `timer` is 1 where it must search in every step. Its velocity is
// relative to the surface.

const float WALK_SKIN = 0.3F;
const int MAX_WALK_PIECES = 32;

/// Turns `v` as the shortest arc turns the unit vector `from` into `to`.
vec3 transport(vec3 v, vec3 from, vec3 to) {
  return add_scaled(v, -dot(v, to) / (1.0 + dot(from, to)), from + to);
}

Mover stand_on(Mover mover, Contact ground, vec3 position) {
  mover.support = real(ground.place + 1);
  mover.anchor = add_scaled(position, mover.height - ground.distance, ground.normal);
  mover.normal = ground.normal;
  return mover;
}

/// Leaves the agent where it is, heading off along `away`, or straight for its anchor if it already
/// did.
Mover turn_away(Mover mover, vec3 away) {
  const real speed = length(mover.velocity);
  const vec3 along = perpendicular_part(unit(mover.velocity), away);
  const vec3 back = unit(perpendicular_part(mover.anchor - mover.position, mover.normal));
  const bool has_tried = dot(mover.velocity, away) > 0.3 * speed && !is_zero(back);
  mover.velocity = speed * (has_tried ? back : unit(add_scaled(along, 0.6, away)));
  return mover;
}

/// Keeps a body at `mover.position` out of an obstacle that it does not walk on.
Mover slide_along(Mover mover, Contact barrier, Agent self) {
  const vec3 across = perpendicular_part(barrier.normal, mover.normal);
  const vec3 away = unit(across);
  const real depth = mover.height - barrier.distance;
  mover.position =
      add_scaled(mover.position, min(depth / max(length(across), 0.3), mover.height), away);
  mover.velocity = add_scaled(mover.velocity, max(-dot(mover.velocity, away), 0.0), away);
  if (length(mover.velocity) < self.params.min_speed) {
    mover.velocity =
        self.params.min_speed * unit(add_scaled(mover.velocity, 0.1 * self.params.min_speed, away));
  }
  return mover;
}

/// Moves to `to` if the ground there allows it, and takes that as the new anchor.
Mover step_onto(Mover mover, Agent self, vec3 to, LocomotionRule rule) {
  const real height = mover.height;
  // The last contact bounds the distance, which prunes nearly all of the search.
  const real bound = 1.01 * length(add_scaled(to - mover.anchor, height, mover.normal));
  Contact ground = nearest_contact(to, min(bound, 2.5 * height), supports_of(rule, false));
  if (ground.collider == NO_CONTACT)
    ground = nearest_contact(to, 2.5 * height, supports_of(rule, false));
  if (ground.collider == NO_CONTACT) {
    mover.state = STATE_LANDING;
    return mover;
  }
  const Contact barrier =
      or_wall(nearest_contact(to, (1.0 + WALK_SKIN) * height, supports_of(rule, true)), to);
  const vec3 move = to - mover.position;

  const bool is_too_steep = ground.normal.y < rule.min_up && ground.normal.y < mover.normal.y;
  if (is_too_steep || dot(ground.normal, mover.normal) < -0.95) {
    const vec3 tilt = unit(perpendicular_part(ground.normal, mover.normal));
    return turn_away(mover, sign_of(dot(tilt, mover.anchor - to)) * tilt);
  }
  if (barrier.distance < 0.6 * height && dot(move, barrier.normal) < 0.0) {
    mover.velocity = -1.0 * mover.velocity;  // it is wedged
  } else {
    mover.position = to;
  }
  mover.velocity = transport(mover.velocity, mover.normal, ground.normal);
  mover.heading = transport(mover.heading, mover.normal, ground.normal);
  mover = stand_on(mover, ground, to);
  if (barrier.distance < height) mover = slide_along(mover, barrier, self);
  mover.timer = barrier.collider != NO_CONTACT || ground.distance < 0.75 * height ? 1.0 : 0.0;
  return mover;
}

Mover walk_on(Mover mover, Agent self, LocomotionRule rule, real dt) {
  const int s = support_index(mover, rule);
  const vec3 push = mover.position - add_scaled(self.position, dt, mover.velocity);
  const vec3 from_anchor = shortest_offset(self.position - mover.anchor);
  mover.position = self.position;
  mover.anchor = self.position - from_anchor;
  if (locomotion.obstacles_move != 0) {
    mover.position = mover.position + carry(s, mover.position);
    mover.anchor = mover.anchor + carry(s, mover.anchor);
    mover.normal = unit(turn_with(s, mover.normal));
    mover.velocity = turn_with(s, mover.velocity);
    mover.heading = turn_with(s, mover.heading);
    mover.timer = 1.0;
  }

  const real skin = WALK_SKIN * mover.height;
  self.heading = unit(perpendicular_part(mover.heading, mover.normal));
  mover.velocity =
      clamp_length(within_speed_limits(perpendicular_part(mover.velocity, mover.normal), self),
                   real(MAX_WALK_PIECES) * skin / dt);
  const vec3 shove = clamp_length(perpendicular_part(push, mover.normal), skin);
  const real travel = fma(length(mover.velocity), dt, length(shove));
  const int pieces = int(travel / skin) + 1;
  for (int piece = 0; piece < pieces && mover.state == STATE_WALKING; ++piece) {
    const vec3 move = (1.0 / real(pieces)) * add_scaled(shove, dt, mover.velocity);
    // It comes back to its height no faster than it walks, so that a search causes no jump.
    const real limit = fma(2.0 * mover.height, dt, length(move));
    const real sag = dot(mover.anchor - mover.position, mover.normal);
    const vec3 to =
        add_scaled(mover.position + move, clamp_between(sag, -limit, limit), mover.normal);
    if (mover.timer > 0.0 || dot(to - mover.anchor, to - mover.anchor) > skin * skin) {
      mover = step_onto(mover, self, to, rule);
    } else {
      mover.position = to;
    }
  }
  mover.heading =
      next_heading(unit(perpendicular_part(mover.heading, mover.normal)), mover.velocity);
  mover.is_steered = true;
  mover.is_placed = true;
  return mover;
}

/// An agent that is off the surface flies to its nearest point, and walks from there.
Mover walk(Mover mover, Agent self, LocomotionRule rule, real dt) {
  mover.height = STANDING_HEIGHT * self.params.radius;
  if (mover.state == STATE_WALKING && has_support(mover, rule))
    return walk_on(mover, self, rule, dt);

  const Contact ground = nearest_contact(self.position, 1e15, supports_of(rule, false));
  if (ground.collider == NO_CONTACT) return fly_free(mover, self, rule, dt);
  const bool is_walkable = ground.normal.y >= rule.min_up;
  if (is_walkable && ground.distance < (1.0 + WALK_SKIN) * mover.height) {
    mover = stand_on(mover, ground, self.position);
    mover.state = STATE_WALKING;
    mover.timer = 1.0;
    mover.heading = perpendicular_part(mover.heading, ground.normal);
    if (length(mover.heading) < 0.01) mover.heading = side_axis(ground.normal, world_up());
    return walk_on(mover, self, rule, dt);
  }

  const real gap = max(ground.distance - mover.height, mover.height);
  const vec3 climb = perpendicular_part(world_up() + 0.1 * self.heading, ground.normal);
  const vec3 direction =
      unit(add_scaled(-gap * ground.normal, is_walkable ? 0.0 : 2.0 * gap, unit(climb)));
  const vec3 drift = surface_velocity(ground, self.position, dt);
  const real speed =
      min(flight_speed(self, rule.speed), sqrt(2.0 * BRAKING_SHARE * rule.max_steer * gap));
  mover.state = STATE_LANDING;
  mover.velocity =
      drift + fly_towards(self.velocity - drift, direction, speed, rule.max_steer, 0.1, dt);
  mover.position = add_scaled(self.position, dt, mover.velocity);
  mover.heading = next_heading(self.heading, mover.velocity);
  mover.is_steered = true;
  return mover;
}
