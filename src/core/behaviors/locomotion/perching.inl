// Landing, sitting and taking off. `anchor` is where the bird's center sits, in the space of its
// support. While it lands, `normal` points away from the obstacle that it last saw, with a length
// from 0 at the limit of its sight to 1 in contact, and `timer` is what is left of a detour: round
// a roof, or over a wall if it is negative. After it leaves, `timer` is what is left of its
// take-off.

const float TAKE_OFF_TIME = 0.9F;
const float DETOUR_TIME = 1.0F;
const float CLIMB_TIME = 0.5F;
/// The rise over the run at which a landing begins. It steepens from there.
const float GLIDE_SLOPE = 0.35F;
/// The part of `max_steer` that slows it. Its turns then fit in half the distance that is left.
const float BRAKING_SHARE = 0.25F;

BitPair draw_for(Agent self, LocomotionRule rule, bits number) {
  BitPair key;
  key.first = rule.first_key;
  key.second = rule.second_key;
  return random_bits(key, self.id, number);
}

bool wants_to_perch(Agent self, LocomotionRule rule) {
  if (is_startled(self.alarm)) return false;
  real leave = rule.leave.low;
  real land = rule.land.low;
  if (rule.leave.width + rule.land.width > 0.0) {
    // One percentile in both, so that ranges which overlap keep their order.
    const real percentile = to_uniform(draw_for(self, rule, bits(0U)).first);
    leave = fma(percentile, rule.leave.width, leave);
    land = fma(percentile, rule.land.width, land);
  }
  // The later of the cues that have passed holds.
  if (leave <= 0.0) return land <= 0.0 && land >= leave;
  return land <= 0.0 || rule.starts_perched != 0;
}

/// The way to a spot at `offset`. It first gains the height to come in from above. It circles down
/// where it would have to drop steeply, unless an obstacle is near.
vec3 approach_direction(vec3 offset, real cruise, real max_steer, real nearness) {
  const real circuit = 0.5 * cruise * cruise / max_steer;  // about the height of its approach
  const real run = length(level_part(offset));
  const real too_low = max(min(GLIDE_SLOPE * run, circuit) + offset.y, 0.0);
  const real rise = offset.y + GLIDE_SLOPE * min(run, 3.0 * circuit) + 3.0 * too_low;
  const real steepest =
      fma(10.0, nearness, 0.8) + circuit * circuit / max(dot(offset, offset), 1e-20);
  return unit(vec3(offset.x,
                   clamp_between(rise, -steepest * max(run, 0.05 * abs(offset.y)),
                                 1.2 * max(run, abs(offset.y))),
                   offset.z));
}

/// What decides a detour. It is new every few seconds, so that one that fails is not repeated for
/// ever.
BitPair detour_draw(Agent self, LocomotionRule rule, bits step, real dt) {
  return draw_for(self, rule, step / bits(int(4.0 / dt) + 1) + bits(1U));
}

/// Looks for obstacles, nearer and nearer as the spot comes close. One that lies between the bird
/// and the spot starts a detour, as sliding along it might never get the bird round.
Mover look_around(Mover mover, Agent self, vec3 direction, vec3 offset, bool climbs_slopes) {
  const real radius = self.params.radius;
  const real distance = length(offset);
  const real sight = min(fma(0.5, length(self.velocity), 2.0 * radius), 0.3 * distance);
  mover.normal = vec3(0.0);
  if (distance < 3.0 * radius) return mover;
  const Contact contact = or_wall(
      nearest_contact(self.position, radius + sight, filter_of(locomotion.obstacles, 0, 0, true)),
      self.position);
  const real nearness = clamp_between(1.0 - (contact.distance - radius) / sight, 0.0, 1.0);
  mover.normal = nearness * contact.normal;
  if (nearness < 0.3 || dot(offset, contact.normal) > -contact.distance) return mover;

  const bool is_climbing = contact.normal.y > -0.3 && mover.timer < 0.0;
  const bool is_wall = contact.normal.y >= -0.3 && contact.normal.y <= (climbs_slopes ? 0.85 : 0.3);
  if (is_climbing || (is_wall && mover.timer <= 0.0)) {
    if (dot(level_direction(offset, direction), contact.normal) < -0.1) mover.timer = -CLIMB_TIME;
  } else if (abs(contact.normal.y) > 0.3 && nearness > 0.4 &&
             dot(direction, contact.normal) < -0.6) {
    mover.timer = DETOUR_TIME;
  }
  return mover;
}

/// Turns a direction along the obstacle that the bird has seen, and up it if that is a wall.
vec3 deflect(vec3 direction, vec3 seen, vec3 level_heading, bool is_detour) {
  if (dot(direction, seen) >= 0.0) return direction;
  const real nearness = min(1.5 * length(seen), 1.0);
  const vec3 normal = unit(seen);
  const real into = -dot(direction, normal);
  const vec3 escape = is_detour
                          ? level_part(normal) + 0.3 * perpendicular_part(level_heading, normal)
                          : (1.0 - abs(normal.y)) * world_up();
  return unit(add_scaled(direction, nearness * into, 1.1 * normal + escape));
}

/// Its body follows its path, until it rears up to brake and then settles level.
vec3 landing_heading(vec3 level_heading, vec3 velocity, real speed, real cruise) {
  const real flare = clamp_between(2.0 - speed / (0.3 * cruise), 0.0, 1.0);
  const real path = unit(velocity).y;
  const real rise = fma(flare, 0.6 * min(speed / (0.15 * cruise), 1.0) - path, path);
  return add_scaled(sqrt(max(1.0 - rise * rise, 0.0)) * level_heading, rise, world_up());
}

/// `offset` and `drift` are the spot's at the start of the step, and its velocity.
Mover land(Mover mover, Agent self, vec3 offset, vec3 drift, LocomotionRule rule, bits step,
           real dt) {
  const real cruise = max(flight_speed(self, rule.speed), 1e-6);
  const real distance = length(offset);
  const vec3 facing = level_direction(self.heading, vec3(0.0, 0.0, 1.0));
  if (mover.state != STATE_LANDING) {
    mover.timer = 0.0;
    mover.normal = vec3(0.0);
  }
  mover.state = STATE_LANDING;
  mover.timer = mover.timer - clamp_between(mover.timer, -dt, dt);

  const real nearness = length(mover.normal);
  vec3 direction = approach_direction(offset, cruise, rule.max_steer, nearness);
  if ((step + self.id) % bits(locomotion.steps_per_look) == bits(0U)) {
    mover = look_around(mover, self, direction, offset,
                        to_uniform(detour_draw(self, rule, step, dt).second) < 0.75);
  }
  const bool is_detour = mover.timer > 0.0;
  if (is_detour) {
    const vec3 bearing = cos_sin_turns(to_uniform(detour_draw(self, rule, step, dt).first));
    direction = unit(facing + vec3(0.4 * bearing.x, 0.7 * sign_of(direction.y), 0.4 * bearing.y));
  }
  if (mover.timer < 0.0)
    direction = unit(add_scaled(level_direction(offset, facing), 0.3, world_up()));
  direction = deflect(direction, mover.normal, facing, is_detour);

  const real braking = BRAKING_SHARE * rule.max_steer;
  const real speed =
      min(min(fma(-0.5, nearness, 1.0) * cruise, sqrt(2.0 * braking * distance)), distance / dt);
  const real lag = clamp_between(0.1 * distance / max(speed, 1e-9), dt, 0.25);
  const vec3 relative =
      fly_towards(self.velocity - drift, direction, speed, rule.max_steer, lag, dt);
  mover.velocity = relative + drift;
  mover.position = add_scaled(self.position, dt, mover.velocity);
  const bool is_settling = distance < 2.0 * self.params.radius;
  mover.heading = landing_heading(is_settling ? facing : level_direction(relative, facing),
                                  relative, speed, cruise);
  mover.is_steered = true;
  return mover;
}

/// Whether a moving obstacle presses on the body of a bird that sits at `position`.
bool is_pressed(vec3 position, real radius, int s) {
  if (locomotion.obstacles_move == 0) return false;
  const int spared = locomotion.supports.at[s].resizes != 0 ? 0 : 1;
  return or_wall(nearest_contact(position, 0.9 * radius,
                                 filter_of(locomotion.obstacles, s, spared, true)),
                 position)
             .collider != NO_CONTACT;
}

/// Keeps a spot at its height over a support that changes size.
Mover follow_surface(Mover mover, Agent self, LocomotionRule rule) {
  const int s = support_index(mover, rule);
  if (locomotion.supports.at[s].resizes == 0) return mover;
  const vec3 spot = transform_point(locomotion.supports.at[s].to_world, mover.anchor);
  const Contact ground = nearest_contact(spot, 1e15, filter_of(locomotion.obstacles, s, 1, false));
  const real height =
      fma(STANDING_HEIGHT, self.params.radius, 4.0 * RELATIVE_MARGIN * max_component(abs(spot)));
  if (ground.collider != NO_CONTACT) {
    mover.anchor = mover.anchor + transform_vector(locomotion.supports.at[s].to_local,
                                                   (height - ground.distance) * ground.normal);
  }
  return mover;
}

Mover perch(Mover mover, Agent self, LocomotionRule rule, bits step, real dt) {
  const int s = support_index(mover, rule);
  const vec3 spot = transform_point(locomotion.supports.at[s].to_world, mover.anchor);
  const vec3 carried = locomotion.obstacles_move != 0 ? carry(s, spot - carry(s, spot)) : vec3(0.0);
  const vec3 drift = (1.0 / dt) * carried;
  const vec3 offset = shortest_offset(spot - self.position) - carried;

  // It touches down within a step's braking of the spot, and stays unless it is put elsewhere.
  const real kick = rule.max_steer * dt;
  const real rounding = 2.0 * RELATIVE_MARGIN * max_component(abs(spot));
  const bool is_down = mover.state == STATE_PERCHED
                           ? length(offset) < 0.1 * self.params.radius + rounding
                           : length(offset) < kick * dt + rounding &&
                                 length(self.velocity - drift) < 2.0 * kick + rounding / dt;
  if (!is_down || is_pressed(spot, self.params.radius, s))
    return land(mover, self, offset, drift, rule, step, dt);

  mover.state = STATE_PERCHED;
  mover.position = world.boundary == BOUNDARY_WRAP ? self.position + offset + carried : spot;
  mover.velocity = drift;
  mover.heading = level_direction(turn_with(s, self.heading), vec3(0.0, 0.0, 1.0));
  mover.is_steered = true;
  mover.is_placed = true;
  return mover;
}

/// Sets an agent free. From a perch or a slow approach it leaps, and the other behaviors take over
/// from there by degrees.
Mover fly_free(Mover mover, Agent self, LocomotionRule rule, real dt) {
  const real cruise = flight_speed(self, rule.speed);
  if (mover.state != STATE_FREE) {
    const bool leaps = mover.state == STATE_PERCHED ||
                       (mover.state == STATE_LANDING && length(self.velocity) < 0.5 * cruise);
    mover.timer = leaps ? TAKE_OFF_TIME : 0.0;
    mover.state = STATE_FREE;
  }
  if (mover.timer <= 0.0) return mover;

  const real left = mover.timer / TAKE_OFF_TIME;
  mover.timer = max(mover.timer - dt, 0.0);
  const vec3 facing = level_direction(self.heading, vec3(0.0, 0.0, 1.0));
  const vec3 leap = cruise * unit(add_scaled(facing, fma(1.2 * left, left, 0.3), world_up()));
  const vec3 pushed = self.velocity + clamp_length(leap - self.velocity, 0.8 * rule.max_steer * dt);
  const real control = min(2.0 * left, 1.0);
  const vec3 change = control * (pushed - mover.velocity);
  mover.velocity = mover.velocity + change;
  mover.position = add_scaled(mover.position, dt, change);

  const real speed = length(mover.velocity);
  const real aligned = min(speed / max(0.6 * cruise, 1e-9), 1.0);
  mover.heading = unit(add_scaled((1.0 - aligned) * facing, aligned, unit(mover.velocity)));
  mover.is_steered = true;
  return mover;
}
