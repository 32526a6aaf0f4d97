// Collide and slide. It sweeps the straight line from an agent's position to its intended end; on a
// hit it moves that end off the surface and sweeps the whole new line. The final line has therefore
// been proved free, and no slide cuts a corner.

/// The vectors v with dot(normal, v) >= offset. A zero normal allows all.
struct HalfSpace {
  vec3 normal;
  real offset;
};

/// A displacement or a velocity, and the last two constraints that were applied to it.
struct Constrained {
  vec3 value;
  HalfSpace last;
  HalfSpace previous;
};

Constrained unconstrained(vec3 value) {
  Constrained constrained;
  constrained.value = value;
  constrained.last.normal = vec3(0.0);
  constrained.last.offset = 0.0;
  constrained.previous = constrained.last;
  return constrained;
}

real violation(vec3 value, HalfSpace plane) {
  return max(plane.offset - dot(plane.normal, value), 0.0);
}

/// Moves along `direction` until `plane` is satisfied, unless that exceeds `max_distance`.
vec3 project_along(vec3 value, HalfSpace plane, vec3 direction, real max_distance) {
  const real amount = violation(value, plane) * reciprocal(dot(plane.normal, direction));
  return add_scaled(value, zero_unless(abs(amount) * length(direction) < max_distance, amount),
                    direction);
}

/// Satisfies a new constraint, and then the previous two without leaving its plane: along a crease,
/// and into a corner.
Constrained constrain(Constrained constrained, HalfSpace plane, mask lanes) {
  const vec3 first =
      add_scaled(constrained.value, violation(constrained.value, plane), plane.normal);
  const real max_distance = 64.0 * length(first - constrained.value);
  const vec3 second =
      project_along(first, constrained.last,
                    perpendicular_part(constrained.last.normal, plane.normal), max_distance);
  const vec3 direction =
      select(violation(first, constrained.last) > 0.0, cross(plane.normal, constrained.last.normal),
             perpendicular_part(constrained.previous.normal, plane.normal));
  constrained.value =
      select(lanes, project_along(second, constrained.previous, direction, max_distance),
             constrained.value);
  constrained.previous = constrained.last;
  constrained.last = plane;
  return constrained;
}

struct Kinematics {
  vec3 position;
  vec3 velocity;
};

/// The state of one agent's collide-and-slide iteration.
struct SlideState {
  Constrained move;  // relative to the start, to keep precision far from the origin
  Constrained velocity;
  vec3 end;
  vec3 last_free;          // where the last sweep stopped
  real max_surface_speed;  // among the surfaces hit so far
  mask starts_inside;
  mask has_hit;
};

const int MAX_SLIDE_SWEEPS = 16;

struct SlideResult {
  vec3 position;
  vec3 velocity;
  mask is_pinched;  // no position met all the constraints
  mask has_hit;
};

SlideState begin_slide(vec3 from, Kinematics wanted) {
  SlideState state;
  state.move = unconstrained(wanted.position - from);
  state.velocity = unconstrained(wanted.velocity);
  state.end = wanted.position;
  state.last_free = from;
  state.has_hit = false_mask();
  state.max_surface_speed = 0.0;
  state.starts_inside = false_mask();
  return state;
}

/// `bounce` is the restitution: the fraction of the blocked motion that is reflected.
SlideState resolve_hit(Hit hit, SlideState state, vec3 from, real bounce, real dt) {
  // In 2D the push-out must lie in the plane, so it is longer by 1/cos of its angle to the normal.
  const vec3 direction =
      vec3(hit.normal.x, hit.normal.y, world.dimensions == 3 ? hit.normal.z : real(0.0));
  HalfSpace plane;
  plane.normal = unit(direction);
  plane.offset = dot(plane.normal, hit.center - from) + hit.push_out / max(length(direction), 0.1);
  const real blocked_distance =
      zero_unless(hit.found, max(dot(plane.normal, hit.center - state.end), 0.0));
  state.move = constrain(state.move, plane, hit.found);
  state.move.value = add_scaled(state.move.value, bounce * blocked_distance, plane.normal);
  state.end = select(hit.found, from + state.move.value, state.end);

  plane.offset = dot(plane.normal, hit.displacement) / dt;
  state.velocity = constrain(state.velocity, plane, hit.found);
  state.max_surface_speed =
      max(state.max_surface_speed, zero_unless(hit.found, length(hit.displacement) / dt));
  state.last_free = select(hit.found, hit.center, state.last_free);
  state.has_hit = state.has_hit || hit.found;
  state.starts_inside = state.starts_inside || (hit.found && hit.starts_inside);
  return state;
}

/// `is_pinched` marks the agents whose last sweep still hit. Those stop where it did or, if an
/// obstacle is running over them, stay where they were until the simulation finds them room.
SlideResult end_slide(SlideState state, vec3 from, Kinematics wanted, real bounce,
                      mask is_pinched) {
  vec3 stop = select(state.max_surface_speed > 0.0 || state.starts_inside, from, state.last_free);
  if (world.dimensions == 2) stop.z = 0.0;
  if (world.boundary == BOUNDARY_WALLS) stop = min(max(stop, vec3(world.low)), vec3(world.high));

  // A narrow crease can produce any speed, so limit it to what the surfaces could impart.
  const vec3 slid = state.velocity.value;
  const real speed_limit = fma(1.0 + bounce, state.max_surface_speed, length(wanted.velocity));
  const vec3 bounced = clamp_length(add_scaled(slid, bounce, slid - wanted.velocity), speed_limit);

  SlideResult result;
  result.position = select(is_pinched, stop, state.end);
  const mask is_overrun = is_pinched && state.max_surface_speed > 0.0;
  result.velocity = select(state.has_hit && !is_overrun, bounced, wanted.velocity);
  result.is_pinched = is_pinched;
  result.has_hit = state.has_hit;
  return result;
}

/// An agent's position and velocity after contact, when it tries to move from `from` to `wanted`.
SlideResult slide(vec3 from, Kinematics wanted, real radius, real bounce, real dt, mask live) {
  SlideState state = begin_slide(from, wanted);
  for (int tries = 0; tries < MAX_SLIDE_SWEEPS && any(live); ++tries) {
    const Hit hit = sweep(path_between(from, state.end, radius), live, SWEEP_MOVING);
    live = hit.found;
    if (any(live)) state = resolve_hit(hit, state, from, tries == 0 ? bounce : real(0.0), dt);
  }
  if (any(state.has_hit)) return end_slide(state, from, wanted, bounce, live);
  SlideResult free;
  free.position = wanted.position;
  free.velocity = wanted.velocity;
  free.is_pinched = false_mask();
  free.has_hit = false_mask();
  return free;
}
