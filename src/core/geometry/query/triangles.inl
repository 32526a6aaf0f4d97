// Sphere sweeps against a mesh's triangles, through its BVH. Paths are in the mesh's frame, and
// vertices are scaled as they are read, so the sphere stays a sphere under any scale.

/// A triangle with its collider's scale applied.
struct Facet {
  vec3 a;
  vec3 b;
  vec3 c;
  vec3 normal;
};

/// The offset of the origin from the nearest point of an edge.
vec3 offset_from_edge(vec3 start, vec3 end) {
  const vec3 edge = end - start;
  return vec3(0.0) - add_scaled(start, closest_on_segment(edge, vec3(0.0) - start), edge);
}

vec3 shorter(vec3 a, vec3 b) { return select(dot(b, b) < dot(a, a), b, a); }

/// How far the origin is in front of all three corners, along `normal`, less any rounding error
/// that the `margin` does not cover. There is none across a level floor, however wide it is.
real plane_separation(vec3 normal, vec3 a, vec3 b, vec3 c, real margin) {
  const real error = TIGHT_MARGIN * dot(abs(normal), max(abs(a), max(abs(b), abs(c))));
  return -max(dot(normal, a), max(dot(normal, b), dot(normal, c))) - max(error - margin, 0.0);
}

/// Uses the better of two separating planes: the facet's own, and the one through its nearest edge.
/// The distance is exact and, more importantly, rounding cannot overestimate it, even for slivers.
Clearance clearance_of(Facet facet, vec3 p, real margin) {
  const vec3 a = facet.a - p;
  const vec3 b = facet.b - p;
  const vec3 c = facet.c - p;
  const vec3 offset =
      shorter(offset_from_edge(a, b), shorter(offset_from_edge(b, c), offset_from_edge(c, a)));
  const vec3 edge_normal = unit(offset);
  const vec3 face_normal = -sign_of(dot(facet.normal, a)) * facet.normal;
  const real past_edge = plane_separation(edge_normal, a, b, c, margin);
  const real past_face = plane_separation(face_normal, a, b, c, margin);
  const mask is_edge = past_edge > past_face || is_zero(face_normal);
  Clearance clearance;
  clearance.distance = select(is_edge, past_edge, past_face);
  clearance.normal = select(is_edge, edge_normal, face_normal);
  return clearance;
}

/// Advances from where the path enters the facet's leaf, and keeps the hit if it is the earliest.
Hit sweep_facet(Hit hit, Facet facet, Path path, Interval leaf, mask live) {
  const vec3 move = path.to - path.from;
  real time = zero_unless(live, leaf.enter);
  for (int steps = 23; steps >= 0 && any(live); --steps) {
    count_sweep_work();
    const Clearance clearance = clearance_of(facet, add_scaled(path.from, time, move), path.margin);
    Gap gap;
    gap.size = clearance.distance - padded_radius(path);
    gap.rate = dot(clearance.normal, move);
    const mask stopped = steps == 0 ? live : live && is_stopped(gap, time, path);
    hit = record_hit(hit, stopped && time < hit.time, time, clearance.normal, gap.size, path);
    time = time + plane_advance(gap);
    live = live && !stopped && time < min(leaf.leave, hit.time);
    time = zero_unless(live, time);
  }
  return hit;
}

Hit sweep_leaf(Hit hit, int k, int node, Path path, Interval leaf, mask live) {
  const vec3 scale = vec3(world.colliders.at[k].scale);
  const vec3 inverse_scale = vec3(world.colliders.at[k].inverse_scale);
  const vec3 first = point_on(path, leaf.enter);
  const vec3 last = point_on(path, leaf.leave);
  const real padding = fma(path.margin, 2.0, path.radius);
  BvhNodes nodes = world.colliders.at[k].mesh.nodes;
  for (int i = nodes.at[node].first; i < nodes.at[node + 1].first; ++i) {
    count_sweep_work();
    const Triangle triangle = world.colliders.at[k].mesh.triangles.at[i];
    Facet facet;
    facet.a = scale * vec3(triangle.a);
    const vec3 slope = inverse_scale * vec3(triangle.normal);

    // Most paths that skim a surface stay on one side of each facet's plane.
    const real before = dot(slope, first - facet.a);
    const real after = dot(slope, last - facet.a);
    const real error = TIGHT_MARGIN * dot(abs(slope), abs(first - facet.a));
    const real min_distance = max(max(min(before, after), -max(before, after)) - error, 0.0);
    const mask near = live && min_distance * min_distance <= padding * padding * dot(slope, slope);
    if (!any(near)) continue;

    facet.b = scale * vec3(triangle.b);
    facet.c = scale * vec3(triangle.c);
    facet.normal = unit(slope);
    hit = sweep_facet(hit, facet, path, leaf, near);
  }
  return hit;
}

/// Unless `find_first` is set, any hit will do.
Hit sweep_mesh(int k, Path path, mask live, bool find_first) {
  const Slabs slabs = slabs_of(path, vec3(world.colliders.at[k].scale));
  BvhNodes nodes = world.colliders.at[k].mesh.nodes;
  Hit hit = no_hit();
  for (int node = first_mesh_node();
       node < world.colliders.at[k].mesh.node_count && enters_mesh_node(node);) {
    const Interval interval = intersect_node(nodes.at[node], slabs, hit.time);
    const mask overlaps = live && is_nonempty(interval);
    if (!any(overlaps)) {
      node = nodes.at[node].skip;
      continue;
    }
    if (nodes.at[node].skip == node + 1) {
      hit = sweep_leaf(hit, k, node, path, interval, overlaps);
      live = live && !(hit.found && (find_first ? hit.time <= 0.0 : hit.found));
      if (!any(live)) break;
    }
    ++node;
  }
  return hit;
}
