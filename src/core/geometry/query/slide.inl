// Collide and slide. It sweeps the straight line from an agent's position to its intended end; on a
// hit it moves that end off the surface and sweeps the whole new line. The final line has therefore
// been proved free, and no slide cuts a corner.

/// The vectors v with dot(normal, v) >= offset. A zero normal allows all.
struct Limit {
  vec3 normal;
  real least;
};

/// A displacement or a velocity, and the last two constraints that were applied to it.
struct Held {
  vec3 value;
  Limit last;
  Limit earlier;
};

Held unheld(vec3 value) {
  Held held;
  held.value = value;
  held.last.normal = vec3(0.0);
  held.last.least = 0.0;
  held.earlier = held.last;
  return held;
}

real shortfall(vec3 value, Limit limit) { return max(limit.least - dot(limit.normal, value), 0.0); }

/// Moves along `direction` until `plane` is satisfied, unless that exceeds `max_distance`.
vec3 meet(vec3 value, Limit limit, vec3 way, real furthest) {
  const real amount = shortfall(value, limit) * reciprocal(dot(limit.normal, way));
  return add_scaled(value, keep(abs(amount) * length(way) < furthest, amount), way);
}

/// Satisfies a new constraint, and then the previous two without leaving its plane: along a crease,
/// and into a corner.
Held hold(Held held, Limit limit, mask lanes) {
  const vec3 first = add_scaled(held.value, shortfall(held.value, limit), limit.normal);
  const real furthest = 64.0 * length(first - held.value);
  const vec3 second = meet(first, held.last, across(held.last.normal, limit.normal), furthest);
  const vec3 way = select(shortfall(first, held.last) > 0.0, cross(limit.normal, held.last.normal),
                          across(held.earlier.normal, limit.normal));
  held.value = select(lanes, meet(second, held.earlier, way, furthest), held.value);
  held.earlier = held.last;
  held.last = limit;
  return held;
}

struct Slide {
  vec3 position;
  vec3 velocity;
};

/// The state of one agent's collide-and-slide iteration.
struct Attempt {
  Held move;  // relative to the start, to keep precision far from the origin
  Held velocity;
  vec3 end;
  vec3 proved;  // where the last sweep stopped
  real radius;
  real push;  // among the surfaces hit so far
  mask is_buried;
};

Attempt first_attempt(vec3 from, Slide wanted, real radius) {
  Attempt attempt;
  attempt.move = unheld(wanted.position - from);
  attempt.velocity = unheld(wanted.velocity);
  attempt.end = wanted.position;
  attempt.proved = from;
  attempt.radius = radius;
  attempt.push = 0.0;
  attempt.is_buried = never();
  return attempt;
}

/// `bounce` is the restitution: the fraction of the blocked motion that is reflected.
Attempt yield_to(Hit hit, Attempt attempt, vec3 from, real bounce, real dt) {
  // In 2D the push-out must lie in the plane, so it is longer by 1/cos of its angle to the normal.
  const vec3 way = vec3(hit.normal.x, hit.normal.y, set.dimensions == 3 ? hit.normal.z : real(0.0));
  Limit limit;
  limit.normal = unit(way);
  limit.least = dot(limit.normal, hit.center - from) + hit.lift / max(length(way), 0.1);
  const real taken = keep(hit.found, max(dot(limit.normal, hit.center - attempt.end), 0.0));
  attempt.move = hold(attempt.move, limit, hit.found);
  attempt.move.value = add_scaled(attempt.move.value, bounce * taken, limit.normal);
  attempt.end = select(hit.found, from + attempt.move.value, attempt.end);

  limit.least = dot(limit.normal, hit.drift) / dt;
  attempt.velocity = hold(attempt.velocity, limit, hit.found);
  attempt.push = max(attempt.push, keep(hit.found, length(hit.drift) / dt));
  attempt.proved = select(hit.found, hit.center, attempt.proved);
  attempt.is_buried = attempt.is_buried || (hit.found && hit.is_buried);
  return attempt;
}

Held release(Held held, vec3 value, mask lanes) {
  held.value = select(lanes, value, held.value);
  held.last.normal = select(lanes, vec3(0.0), held.last.normal);
  held.earlier.normal = select(lanes, vec3(0.0), held.earlier.normal);
  return held;
}

/// An agent that a moving obstacle leaves no room for starts again with zero radius.
Attempt squeeze(Attempt attempt, vec3 from, Slide wanted, mask lanes) {
  attempt.move = release(attempt.move, wanted.position - from, lanes);
  attempt.velocity = release(attempt.velocity, wanted.velocity, lanes);
  attempt.end = select(lanes, wanted.position, attempt.end);
  attempt.radius = keep(!lanes, attempt.radius);
  return attempt;
}

/// If the constraints cannot all be met, static surfaces take priority. An agent that is inside a
/// collider and cannot be pushed out moves on through it.
Attempt give_up(Attempt attempt, vec3 from, Slide wanted, mask lanes) {
  if (set.dimensions == 2) attempt.proved.z = 0.0;
  const Path last = path_between(from, select(attempt.is_buried, wanted.position, attempt.proved),
                                 attempt.radius);
  const Hit hit = sweep(last, lanes, SWEEP_STILL);
  vec3 end = select(hit.found, hit.center, last.to);
  if (set.edges == EDGES_WALLS) end = min(max(end, vec3(set.low)), vec3(set.high));
  attempt.end = select(lanes, end, attempt.end);
  attempt.velocity = release(attempt.velocity, wanted.velocity, lanes && attempt.is_buried);
  return attempt;
}

/// An agent's position and velocity after contact, when it tries to move from `from` to `wanted`.
Slide slide(vec3 from, Slide wanted, real radius, real bounce, real dt, mask live) {
  Attempt attempt = first_attempt(from, wanted, radius);
  mask has_met = never();
  for (int tries = 0; tries < 16 && any(live); ++tries) {
    if (tries == 10) attempt = squeeze(attempt, from, wanted, live && attempt.push > 0.0);
    const Hit hit = sweep(path_between(from, attempt.end, attempt.radius), live, SWEEP_MOVING);
    live = hit.found;
    has_met = has_met || live;
    if (any(live)) attempt = yield_to(hit, attempt, from, tries == 0 ? bounce : real(0.0), dt);
  }
  if (!any(has_met)) return wanted;
  if (any(live)) attempt = give_up(attempt, from, wanted, live);

  // A narrow crease can produce any speed, so limit it to what the surfaces could impart.
  const vec3 slid = attempt.velocity.value;
  const real fastest = fma(1.0 + bounce, attempt.push, length(wanted.velocity));
  wanted.position = attempt.end;
  wanted.velocity = select(has_met, cap(add_scaled(slid, bounce, slid - wanted.velocity), fastest),
                           wanted.velocity);
  return wanted;
}
