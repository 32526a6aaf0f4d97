// The nearest point of the obstacles. It follows queries.inl and, unlike those, is for one point at
// a time: it branches, and so is not compiled for SIMD lanes.

struct Contact {
  real distance;  // or how far the search reached, if it found nothing
  vec3 normal;    // from the surface towards the point
  int collider;   // NO_CONTACT, WALL_CONTACT or an index
  int place;      // of its obstacle in the filter's list
};

const int NO_CONTACT = -1;
const int WALL_CONTACT = -2;

/// Passes the obstacles of a list, or all the others.
struct ObstacleFilter {
  Indices obstacles;
  int first;
  int count;
  bool is_inverted;
};

ObstacleFilter filter_of(Indices obstacles, int first, int count, bool is_inverted) {
  ObstacleFilter result;
  result.obstacles = obstacles;
  result.first = first;
  result.count = count;
  result.is_inverted = is_inverted;
  return result;
}

real squared_distance_to(BvhNode node, vec3 scale, vec3 p) {
  const vec3 beyond = overshoot(p, scale * vec3(node.low), scale * vec3(node.high));
  return dot(beyond, beyond);
}

/// `best` and the result are offsets of `p` from a point of the mesh.
vec3 nearest_in_leaf(vec3 best, int k, int node, vec3 p) {
  const vec3 scale = vec3(world.colliders.at[k].scale);
  const vec3 inverse_scale = vec3(world.colliders.at[k].inverse_scale);
  BvhNodes nodes = world.colliders.at[k].mesh.nodes;
  for (int i = nodes.at[node].first; i < nodes.at[node + 1].first; ++i) {
    const Triangle triangle = world.colliders.at[k].mesh.triangles.at[i];
    const vec3 a = scale * vec3(triangle.a) - p;
    const vec3 slope = inverse_scale * vec3(triangle.normal);
    const real height = dot(slope, a);
    if (height * height > dot(best, best) * dot(slope, slope)) continue;

    // The nearest point is on an edge that `p` lies beyond or, if there is none, on the face.
    const vec3 b = scale * vec3(triangle.b) - p;
    const vec3 c = scale * vec3(triangle.c) - p;
    const bool is_past_ab = dot(cross(a, b - a), slope) <= 0.0;
    const bool is_past_bc = dot(cross(b, c - b), slope) <= 0.0;
    const bool is_past_ca = dot(cross(c, a - c), slope) <= 0.0;
    if (is_past_ab) best = shorter(best, offset_from_edge(a, b));
    if (is_past_bc) best = shorter(best, offset_from_edge(b, c));
    if (is_past_ca) best = shorter(best, offset_from_edge(c, a));
    if (!is_past_ab && !is_past_bc && !is_past_ca) best = (-height / dot(slope, slope)) * slope;
  }
  return best;
}

/// A leaf near `p`, by way of the nearer child at each level.
int nearby_leaf(BvhNodes nodes, vec3 scale, vec3 p) {
  int node = 0;
  while (nodes.at[node].skip != node + 1) {
    const int second = nodes.at[node + 1].skip;
    const bool is_first = squared_distance_to(nodes.at[node + 1], scale, p) <=
                          squared_distance_to(nodes.at[second], scale, p);
    node = is_first ? node + 1 : second;
  }
  return node;
}

/// `p` is in the collider's frame. The distance is `reach` if nothing is nearer.
Clearance mesh_clearance(int k, vec3 p, real reach) {
  const vec3 scale = vec3(world.colliders.at[k].scale);
  const real cell = min_component(scale) * world.colliders.at[k].mesh.cell_size;
  BvhNodes nodes = world.colliders.at[k].mesh.nodes;
  Clearance clearance;
  clearance.distance = reach;
  clearance.normal = vec3(0.0);
  const vec3 none = vec3(1.001 * reach, 0.0, 0.0);
  vec3 best = none;
  if (reach > 2.0 * cell) {
    const vec3 local = vec3(world.colliders.at[k].inverse_scale) * p;
    if (min_component(scale) * sample_field(k, local, true).distance > reach) return clearance;
    best = nearest_in_leaf(best, k, nearby_leaf(nodes, scale, p), p);
  }
  for (int node = 0; node < world.colliders.at[k].mesh.node_count;) {
    const bool is_near = squared_distance_to(nodes.at[node], scale, p) < dot(best, best);
    if (is_near && nodes.at[node].skip == node + 1) best = nearest_in_leaf(best, k, node, p);
    node = is_near ? node + 1 : nodes.at[node].skip;
  }
  clearance.distance = min(length(best), reach);
  clearance.normal = unit(best);
  return clearance;
}

/// Under a nonuniform scale, the distance is exact only near the surface.
Clearance shape_clearance(int k, vec3 p) {
  const vec3 inverse_scale = vec3(world.colliders.at[k].inverse_scale);
  Clearance clearance = sample_shape(k, inverse_scale * p).clearance;
  const vec3 slope = inverse_scale * clearance.normal;
  clearance.distance = clearance.distance / length(slope);
  clearance.normal = unit(slope);
  return clearance;
}

int place_in(ObstacleFilter allowed, int obstacle) {
  for (int place = 0; place < allowed.count; ++place) {
    if (allowed.obstacles.at[allowed.first + place] == obstacle) return place;
  }
  return -1;
}

/// The nearest surface within `reach`, with the obstacles as they are at the end of the step.
Contact nearest_contact(vec3 p, real reach, ObstacleFilter allowed) {
  Contact contact;
  contact.distance = reach;
  contact.normal = vec3(0.0);
  contact.collider = NO_CONTACT;
  contact.place = -1;
  for (int node = 0; node < world.node_count;) {
    const real bound = max(contact.distance, 0.0);
    const bool is_near = squared_distance_to(world.nodes.at[node], vec3(1.0), p) <= bound * bound;
    const bool is_leaf = world.nodes.at[node].skip == node + 1;
    const int k = world.nodes.at[node].first;
    node = is_near ? node + 1 : world.nodes.at[node].skip;
    if (!is_near || !is_leaf) continue;
    const int place = place_in(allowed, world.colliders.at[k].obstacle);
    if ((place < 0) != allowed.is_inverted) continue;

    const vec3 local = to_local(world.colliders.at[k].frame, p);
    const Clearance clearance = world.colliders.at[k].shape == SHAPE_MESH
                                    ? mesh_clearance(k, local, bound)
                                    : shape_clearance(k, local);
    if (!(clearance.distance < contact.distance)) continue;
    contact.distance = clearance.distance;
    contact.normal = transform_vector(world.colliders.at[k].frame, clearance.normal);
    contact.collider = k;
    contact.place = place;
  }
  return contact;
}

/// `contact`, or the nearest wall of the world if that is nearer.
Contact or_wall(Contact contact, vec3 p) {
  if (world.boundary != BOUNDARY_WALLS) return contact;
  const Clearance outside = box_clearance(0.5 * (vec3(world.high) - vec3(world.low)),
                                          p - 0.5 * (vec3(world.high) + vec3(world.low)));
  if (-outside.distance >= contact.distance) return contact;
  contact.distance = -outside.distance;
  contact.normal = -1.0 * outside.normal;
  contact.collider = WALL_CONTACT;
  return contact;
}

/// The velocity of the surface at a contact of the point `p`.
vec3 surface_velocity(Contact contact, vec3 p, real dt) {
  const int k = contact.collider;
  if (k < 0 || world.colliders.at[k].moves == 0) return vec3(0.0);
  const vec3 move = transform_point(world.colliders.at[k].displacement,
                                    add_scaled(p, -contact.distance, contact.normal));
  return (world.colliders.at[k].speed_scale / dt) *
         clamp_length(move, world.colliders.at[k].max_displacement);
}
