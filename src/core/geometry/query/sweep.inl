// Sphere sweeps through the whole collision world: its walls, its obstacles and its wrapping.

/// The box that an agent's center must stay in. An agent wider than the world stays in the middle.
struct Room {
  vec3 low;
  vec3 high;
};

Room room_for(real radius) {
  const vec3 margin = min(vec3(radius), 0.5 * (vec3(set.high) - vec3(set.low)));
  Room room;
  room.low = vec3(set.low) + margin;
  room.high = vec3(set.high) - margin;
  return room;
}

/// The path in the frame of collider `k`.
Path seen_from(int k, Path path) {
  path.from = into(set.solids.at[k].frame, path.from);
  path.to = into(set.solids.at[k].frame, path.to);
  path.skin = path.skin + set.solids.at[k].skin;
  return path;
}

Hit sweep_solid(int k, Path path, mask live, int mode) {
  const bool moves = set.solids.at[k].moves != 0;
  if (moves && mode == SWEEP_STILL) return no_hit();

  // Relative to a moving collider, the path starts where the collider would have carried it.
  vec3 drift = vec3(0.0);
  if (moves && mode == SWEEP_MOVING) {
    drift = cap(out_of(set.solids.at[k].drift, path.from), set.solids.at[k].most_drift);
  }
  path.from = path.from + drift;

  const Path own = seen_from(k, path);
  Hit hit = no_hit();
  if (set.solids.at[k].shape != SHAPE_MESH) {
    hit = sweep_shape(k, own, live);
  } else {
    live = live && !is_far_from_mesh(k, own, live);
    if (any(live)) hit = sweep_mesh(k, own, live, mode != SWEEP_ANY);
  }
  if (mode == SWEEP_STILL) hit.found = hit.found && !hit.is_buried;
  hit.center = point_on(path, hit.time);
  hit.normal = along(set.solids.at[k].frame, hit.normal);
  hit.drift = drift;
  return hit;
}

Hit sweep_solids(Path path, mask live, int mode) {
  const Slabs slabs = slabs_of(path, vec3(1.0));
  Hit hit = no_hit();
  for (int node = 0; node < set.node_count;) {
    const mask met = live && is_met(within(set.nodes.at[node], slabs, 1.0));
    const bool is_leaf = set.nodes.at[node].skip == node + 1;
    if (is_leaf && any(met))
      hit = sooner(hit, sweep_solid(set.nodes.at[node].first, path, met, mode));
    node = any(met) ? node + 1 : set.nodes.at[node].skip;
  }
  return hit;
}

Verdict glance_at_solids(Verdict verdict, Path path, mask live) {
  const Slabs slabs = slabs_of(path, vec3(1.0));
  for (int node = 0; node < set.node_count;) {
    const mask met = live && !verdict.is_blocked && is_met(within(set.nodes.at[node], slabs, 1.0));
    if (set.nodes.at[node].skip == node + 1 && any(met)) {
      const int k = set.nodes.at[node].first;
      if (set.solids.at[k].shape == SHAPE_MESH) {
        const Verdict own = glance_at_mesh(k, seen_from(k, path), met);
        verdict.is_blocked = verdict.is_blocked || own.is_blocked;
        verdict.is_unsure = verdict.is_unsure || own.is_unsure;
      } else {
        verdict.is_blocked = verdict.is_blocked || sweep_shape(k, seen_from(k, path), met).found;
      }
    }
    node = any(met) ? node + 1 : set.nodes.at[node].skip;
  }
  return verdict;
}

/// In a wrapping world a path is split into segments, each of which lies within the box.
struct Leg {
  Path path;
  Interval share;  // within the whole path
  vec3 shift;      // from the whole path to this segment
  vec3 entry;      // the normal of the face that it comes in by; zero for the first
  vec3 exit;       // the same for the face that it leaves by
  mask is_last;
};

Leg leg_from(Path whole, real enter, vec3 shift, vec3 entry) {
  Leg leg;
  leg.path = whole;
  leg.path.from = point_on(whole, enter) + shift;
  leg.path.to = whole.to + shift;
  leg.share.enter = enter;
  leg.share.leave = 1.0;
  leg.shift = shift;
  leg.entry = entry;
  leg.exit = vec3(0.0);
  leg.is_last = !never();
  if (set.edges == EDGES_WRAP) {
    const Hit edge = leave_box(leg.path, vec3(set.low), vec3(set.high), leg.is_last);
    leg.path.to = select(edge.found, point_on(leg.path, edge.time), leg.path.to);
    leg.share.leave = select(edge.found, fma(edge.time, 1.0 - enter, enter), leg.share.leave);
    leg.exit = edge.normal;
    leg.is_last = !edge.found;
  }
  return leg;
}

Leg first_leg(Path whole) { return leg_from(whole, 0.0, vec3(0.0), vec3(0.0)); }

Leg leg_after(Leg leg, Path whole) {
  const vec3 shift = fma(leg.exit, vec3(set.high) - vec3(set.low), leg.shift);
  return leg_from(whole, leg.share.leave, shift, leg.exit);
}

/// In `lanes`, treats the face that the segment enters by as a wall.
Hit stop_at_entry(Hit hit, mask lanes, Leg leg) {
  hit = strike(hit, lanes, 0.0, leg.entry, 0.0, leg.path);
  hit.center = select(lanes, add_scaled(leg.path.from, leg.path.skin, leg.entry), hit.center);
  hit.drift = select(lanes, vec3(0.0), hit.drift);
  hit.is_buried = hit.is_buried && !lanes;
  return hit;
}

/// The first hit of a sphere that moves along `path`.
Hit sweep(Path path, mask live, int mode) {
  Hit hit = no_hit();
  if (set.edges == EDGES_WALLS) {
    const Room room = room_for(path.radius);
    hit = leave_box(path, room.low, room.high, live);
    hit.center = point_on(path, hit.time);
  }
  Leg leg = first_leg(path);
  for (int legs = 0; set.node_count > 0 && any(live); ++legs) {
    // Only the first segment may start inside a collider and continue.
    Hit part = sweep_solids(leg.path, live, legs > 0 && mode == SWEEP_STILL ? SWEEP_FROZEN : mode);
    if (legs > 0) part = stop_at_entry(part, legs == MOST_LEGS ? live : part.is_buried, leg);
    part.time = fma(part.time, leg.share.leave - leg.share.enter, leg.share.enter);
    part.center = part.center - leg.shift;
    hit = sooner(hit, part);
    live = live && !leg.is_last && !part.found;
    if (any(live)) leg = leg_after(leg, path);
  }
  return hit;
}

/// A cheap, conservative test of a path. Where it is uncertain, `sweep` must decide.
Verdict glance(Path path, mask live) {
  Verdict verdict = no_objection();
  if (set.edges == EDGES_WALLS) {
    const Room room = room_for(path.radius);
    verdict.is_blocked = live && greatest_part(abs(overshoot(path.to, room.low, room.high))) > 0.0;
    live = live && !verdict.is_blocked;
  }
  if (set.node_count == 0 || !any(live)) return verdict;
  Leg leg = first_leg(path);
  for (int legs = 0; legs < MOST_LEGS && any(live); ++legs) {
    verdict = glance_at_solids(verdict, leg.path, live);
    live = live && !leg.is_last && !verdict.is_blocked;
    if (any(live)) leg = leg_after(leg, path);
  }
  verdict.is_unsure = verdict.is_unsure && !verdict.is_blocked;
  return verdict;
}
