// Contact. It sweeps the straight line from where an agent is to where it would end the step, and
// on a hit moves that end off the surface and sweeps the new line. So the line that is taken is
// always one that was proved free, and no slide cuts a corner.

/// The vectors v with dot(normal, v) >= least. A zero normal allows all.
struct Limit {
  vec3 normal;
  real least;
};

/// A position or a velocity, and the last two limits that it was held to.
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

/// Goes along `way` until the limit is met, unless that would be further than `furthest`.
vec3 meet(vec3 value, Limit limit, vec3 way, real furthest) {
  const real amount = shortfall(value, limit) * reciprocal(dot(limit.normal, way));
  return add_scaled(value, keep(abs(amount) * length(way) < furthest, amount), way);
}

/// Meets a new limit, and then the two before it without leaving its plane: along a crease, and
/// into a corner.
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

/// Where an agent ends the step and how it then moves, if it is headed from `from` to `wanted`.
Slide slide(vec3 from, Slide wanted, real radius, real bounce, real dt, mask live) {
  // Moves are relative to `from`, as their limits would lose digits far from the origin.
  Held move = unheld(wanted.position - from);
  Held velocity = unheld(wanted.velocity);
  Slide result = wanted;
  vec3 proved = from;
  mask is_buried = never();
  for (int tries = 0; tries < 12 && any(live); ++tries) {
    const Hit hit = sweep(path_between(from, result.position, radius), live, SWEEP_MOVING);
    live = live && hit.found;
    if (!any(live)) break;
    proved = select(live, hit.center, proved);
    is_buried = is_buried || (live && hit.is_buried);

    // In 2D the way out lies in the plane, and is longer than the normal's by their angle.
    const vec3 way =
        vec3(hit.normal.x, hit.normal.y, set.dimensions == 3 ? hit.normal.z : real(0.0));
    Limit limit;
    limit.normal = unit(way);
    limit.least = dot(limit.normal, hit.center - from) + hit.lift / max(length(way), 0.1);
    // A bounce also gives back its share of the way that the first surface took.
    const real taken = max(dot(limit.normal, hit.center - wanted.position), 0.0);
    if (tries == 0) limit.least = fma(bounce, taken, limit.least);
    move = hold(move, limit, live);
    result.position = select(live, from + move.value, result.position);

    limit.least = dot(limit.normal, hit.drift) / dt;
    limit.least = fma(bounce, shortfall(velocity.value, limit), limit.least);
    velocity = hold(velocity, limit, live);
  }
  result.velocity = velocity.value;
  if (!any(live)) return result;

  // There is no way to please every surface, so the still ones come first. An agent that is within
  // a solid and cannot be lifted out flies on through it.
  if (set.dimensions == 2) proved.z = 0.0;
  const Path last = path_between(from, select(is_buried, wanted.position, proved), radius);
  const Hit hit = sweep(last, live, SWEEP_STILL);
  vec3 end = select(hit.found, hit.center, last.to);
  if (set.edges == EDGES_WALLS) end = min(max(end, vec3(set.low)), vec3(set.high));
  result.position = select(live, end, result.position);
  result.velocity = select(live && is_buried, wanted.velocity, result.velocity);
  return result;
}
