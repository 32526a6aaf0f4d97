// Sphere sweeps through the whole collision world: its walls, its obstacles and its wrapping.

/// The box that an agent's center must stay in. An agent wider than the world stays in the middle.
struct InnerBounds {
  vec3 low;
  vec3 high;
};

InnerBounds inner_bounds(real radius) {
  const vec3 margin = min(vec3(radius), 0.5 * (vec3(world.high) - vec3(world.low)));
  InnerBounds bounds;
  bounds.low = vec3(world.low) + margin;
  bounds.high = vec3(world.high) - margin;
  return bounds;
}

/// The path in the frame of collider `k`.
Path to_collider_space(int k, Path path) {
  path.from = to_local(world.colliders.at[k].frame, path.from);
  path.to = to_local(world.colliders.at[k].frame, path.to);
  path.margin = path.margin + world.colliders.at[k].margin;
  return path;
}

Hit sweep_collider(int k, Path path, mask live, int mode) {
  const bool moves = world.colliders.at[k].moves != 0;

  // Relative to a moving collider, the path starts where the collider would have carried it.
  vec3 displacement = vec3(0.0);
  if (moves && mode == SWEEP_MOVING) {
    displacement = clamp_length(transform_point(world.colliders.at[k].displacement, path.from),
                                world.colliders.at[k].max_displacement);
  }
  path.from = path.from + displacement;

  const Path local = to_collider_space(k, path);
  Hit hit = no_hit();
  if (world.colliders.at[k].shape != SHAPE_MESH) {
    hit = sweep_shape(k, local, live);
  } else {
    live = live && !is_far_from_mesh(k, local, live);
    if (any(live)) hit = sweep_mesh(k, local, live, mode != SWEEP_ANY);
  }

  hit.center = point_on(path, hit.time);
  hit.normal = transform_vector(world.colliders.at[k].frame, hit.normal);
  hit.displacement = world.colliders.at[k].speed_scale * displacement;
  return hit;
}

Hit sweep_colliders(Path path, mask live, int mode) {
  const Slabs slabs = slabs_of(path, vec3(1.0));
  Hit hit = no_hit();
  for (int node = 0; node < world.node_count;) {
    const mask overlaps = live && is_nonempty(intersect_node(world.nodes.at[node], slabs, 1.0));
    const bool is_leaf = world.nodes.at[node].skip == node + 1;
    if (is_leaf && any(overlaps) && enters_collider())
      hit = earliest(hit, sweep_collider(world.nodes.at[node].first, path, overlaps, mode));
    node = any(overlaps) ? node + 1 : world.nodes.at[node].skip;
  }
  return hit;
}

QuickTest quick_test_colliders(QuickTest test, Path path, mask live) {
  const Slabs slabs = slabs_of(path, vec3(1.0));
  for (int node = 0; node < world.node_count;) {
    const mask overlaps =
        live && !test.is_blocked && is_nonempty(intersect_node(world.nodes.at[node], slabs, 1.0));
    if (world.nodes.at[node].skip == node + 1 && any(overlaps)) {
      const int k = world.nodes.at[node].first;
      if (world.colliders.at[k].shape == SHAPE_MESH) {
        const QuickTest local = quick_test_mesh(k, to_collider_space(k, path), overlaps);
        test.is_blocked = test.is_blocked || local.is_blocked;
        test.is_uncertain = test.is_uncertain || local.is_uncertain;
      } else {
        test.is_blocked =
            test.is_blocked || sweep_shape(k, to_collider_space(k, path), overlaps).found;
      }
    }
    node = any(overlaps) ? node + 1 : world.nodes.at[node].skip;
  }
  return test;
}

/// In a wrapping world a path is split into segments, each of which lies within the box.
struct Segment {
  Path path;
  Interval interval;  // within the whole path
  vec3 shift;         // from the whole path to this segment
  vec3 entry;         // the normal of the face that it comes in by; zero for the first
  vec3 exit;          // the same for the face that it leaves by
  mask is_last;
};

Segment make_segment(Path whole, real enter, vec3 shift, vec3 entry) {
  Segment segment;
  segment.path = whole;
  segment.path.from = point_on(whole, enter) + shift;
  segment.path.to = whole.to + shift;
  segment.interval.enter = enter;
  segment.interval.leave = 1.0;
  segment.shift = shift;
  segment.entry = entry;
  segment.exit = vec3(0.0);
  segment.is_last = !false_mask();
  if (world.boundary == BOUNDARY_WRAP) {
    const Hit edge = exit_box(segment.path, vec3(world.low), vec3(world.high), segment.is_last);
    segment.path.to = select(edge.found, point_on(segment.path, edge.time), segment.path.to);
    segment.interval.leave =
        select(edge.found, fma(edge.time, 1.0 - enter, enter), segment.interval.leave);
    segment.exit = edge.normal;
    segment.is_last = !edge.found;
  }
  return segment;
}

Segment first_segment(Path whole) { return make_segment(whole, 0.0, vec3(0.0), vec3(0.0)); }

Segment next_segment(Segment segment, Path whole) {
  const vec3 shift = fma(segment.exit, vec3(world.high) - vec3(world.low), segment.shift);
  return make_segment(whole, segment.interval.leave, shift, segment.exit);
}

/// In `lanes`, treats the face that the segment enters by as a wall.
Hit stop_at_entry(Hit hit, mask lanes, Segment segment) {
  hit = record_hit(hit, lanes, 0.0, segment.entry, 0.0, segment.path);
  hit.center =
      select(lanes, add_scaled(segment.path.from, segment.path.margin, segment.entry), hit.center);
  hit.displacement = select(lanes, vec3(0.0), hit.displacement);
  hit.starts_inside = hit.starts_inside && !lanes;
  return hit;
}

/// The first hit of a sphere that moves along `path`.
Hit sweep(Path path, mask live, int mode) {
  Hit hit = no_hit();
  if (world.boundary == BOUNDARY_WALLS) {
    const InnerBounds bounds = inner_bounds(path.radius);
    hit = exit_box(path, bounds.low, bounds.high, live);
    hit.center = point_on(path, hit.time);
  }
  Segment segment = first_segment(path);
  for (int segments = 0; world.node_count > 0 && any(live); ++segments) {
    // Only the first segment may start inside a collider and continue.
    Hit part = sweep_colliders(segment.path, live, mode);
    if (segments > 0)
      part = stop_at_entry(part, segments == MAX_SEGMENTS ? live : part.starts_inside, segment);
    part.time =
        fma(part.time, segment.interval.leave - segment.interval.enter, segment.interval.enter);
    part.center = part.center - segment.shift;
    hit = earliest(hit, part);
    live = live && !segment.is_last && !part.found;
    if (any(live)) segment = next_segment(segment, path);
  }
  return hit;
}

/// A cheap, conservative test of a path. Where it is uncertain, `sweep` must decide.
QuickTest quick_test(Path path, mask live) {
  QuickTest test = unblocked();
  if (world.boundary == BOUNDARY_WALLS) {
    const InnerBounds bounds = inner_bounds(path.radius);
    test.is_blocked = live && max_component(abs(overshoot(path.to, bounds.low, bounds.high))) > 0.0;
    live = live && !test.is_blocked;
  }
  if (world.node_count == 0 || !any(live)) return test;
  Segment segment = first_segment(path);
  for (int segments = 0; segments < MAX_SEGMENTS && any(live); ++segments) {
    test = quick_test_colliders(test, segment.path, live);
    live = live && !segment.is_last && !test.is_blocked;
    if (any(live)) segment = next_segment(segment, path);
  }
  test.is_uncertain = test.is_uncertain && !test.is_blocked;
  return test;
}
