// Sphere sweeps against the analytic shapes, each centered on its local origin.

/// A shape's surface as seen from a point.
struct Surface {
  Clearance clearance;
  real room;  // of an empty ball that touches the surface at its nearest point
};

/// The offset of `p` from the shape's core: a sphere's center, a capsule's axis or a torus's
/// circle.
vec3 from_core(int k, vec3 p) {
  const real core = set.solids.at[k].core;
  if (set.solids.at[k].shape != SHAPE_TORUS) {
    return vec3(p.x, p.y - clamp_between(p.y, -core, core), p.z);
  }
  const vec3 level = vec3(p.x, 0.0, p.z);
  return add_scaled(p, -core, select(is_zero(level), vec3(1.0, 0.0, 0.0), unit(level)));
}

Clearance outside_box(vec3 half_size, vec3 p) {
  const vec3 beyond = abs(p) - half_size;
  const vec3 way = max(beyond, vec3(0.0));
  const mask is_inside = is_zero(way);
  Clearance clearance;
  clearance.distance = select(is_inside, greatest_part(beyond), length(way));
  clearance.normal = signs_of(p) * select(is_inside, greatest_axis(beyond), unit(way));
  return clearance;
}

Surface surface_of(int k, vec3 p) {
  const int shape = set.solids.at[k].shape;
  Surface surface;
  surface.room = FAR;
  if (shape == SHAPE_BOX) {
    surface.clearance = outside_box(vec3(set.solids.at[k].half_size), p);
  } else if (shape == SHAPE_PLANE) {
    surface.clearance.distance = p.y;
    surface.clearance.normal = vec3(0.0, 1.0, 0.0);
  } else {
    const vec3 way = from_core(k, p);
    surface.clearance.distance = length(way) - set.solids.at[k].radius;
    surface.clearance.normal = select(is_zero(way), vec3(0.0, 1.0, 0.0), unit(way));
  }

  if (set.solids.at[k].contains != 0) {
    surface.clearance.distance = -surface.clearance.distance;
    surface.clearance.normal = vec3(0.0) - surface.clearance.normal;
    if (shape != SHAPE_PLANE) surface.room = set.solids.at[k].radius;
  } else if (shape == SHAPE_TORUS) {
    // On the side of the hole, the empty ball can grow until its center is on the axis.
    const real from_axis = sqrt(fma(p.x, p.x, p.z * p.z));
    const real inward = (set.solids.at[k].core - from_axis) /
                        max(surface.clearance.distance + set.solids.at[k].radius, TINY);
    const real room = set.solids.at[k].core / max(inward, 1e-9) - set.solids.at[k].radius;
    surface.room = select(inward > 1e-9, room, surface.room);
  }
  return surface;
}

/// How far the sphere's center can advance inside an empty ball of radius 1/`curvature`.
real curved_stride(Gap gap, real bend, real move_squared) {
  const real a = 0.5 * bend * move_squared;
  const real b = gap.growth * fma(-bend, gap.size, 1.0);
  const real c = gap.size * fma(-0.5 * bend, gap.size, 1.0);
  const real root = sqrt(max(fma(4.0 * a, c, b * b), 0.0));
  return select(b >= 0.0, (b + root + TINY) / fma(2.0, a, TINY * TINY),
                2.0 * c / (root - b + TINY));
}

/// One iteration of conservative advancement. Under nonuniform scale the sphere is an ellipsoid in
/// the shape's local space, and is treated as a sphere with the same width along the normal.
struct Approach {
  Gap gap;
  vec3 normal;
  real stride;
  mask is_buried;
};

Approach approach(int k, Path path, real time) {
  const vec3 inverse_scale = vec3(set.solids.at[k].inverse_scale);
  const vec3 move = inverse_scale * (path.to - path.from);
  const Surface surface = surface_of(k, inverse_scale * point_on(path, time));
  const vec3 slope = inverse_scale * surface.clearance.normal;
  const real per_meter = length(slope);
  const real meters = 1.0 / per_meter;
  const real reach = per_meter * reach_of(path);
  Gap own;
  own.size = surface.clearance.distance - reach;
  own.growth = dot(surface.clearance.normal, move);

  Approach result;
  result.gap.size = meters * own.size;
  result.gap.growth = meters * own.growth;
  result.normal = meters * slope;
  result.stride = flat_stride(own);
  const mask is_curved = surface.room < FAR;
  if (any(is_curved)) {
    const real bend = 1.0 / max(surface.room - reach, per_meter * path.skin);
    result.stride = select(is_curved, curved_stride(own, bend, dot(move, move)), result.stride);
  }
  result.is_buried = surface.clearance.distance < 0.0;
  return result;
}

Hit march_shape(int k, Path path, mask live) {
  Hit hit = no_hit();
  real time = 0.0;
  for (int strides = 63; strides >= 0 && any(live); --strides) {
    const Approach near = approach(k, path, time);
    if (strides == 63) hit.is_buried = live && near.is_buried;
    const mask stopped = strides == 0 ? live : live && is_stopped(near.gap, time, path);
    hit = strike(hit, stopped, time, near.normal, near.gap.size, path);
    time = time + max(near.stride, 0.0);
    live = live && !stopped && time < 1.0;
    time = keep(live, time);
  }
  return hit;
}

/// How far `p` lies beyond the walls of a box, on each axis.
vec3 overshoot(vec3 p, vec3 low, vec3 high) { return p - min(max(p, low), high); }

/// Where the path exits a box that the sphere's center must stay inside.
Hit leave_box(Path path, vec3 low, vec3 high, mask live) {
  const vec3 beyond = overshoot(path.to, low, high);
  // The fraction of the path that lies beyond each wall.
  const vec3 late = abs(beyond * reciprocal(path.to - path.from));
  const real time = max(1.0 - greatest_part(late), 0.0);
  const vec3 outward = signs_of(beyond) * greatest_axis(late);
  const vec3 wall = path.to - beyond;
  return strike(no_hit(), live && greatest_part(abs(beyond)) > 0.0, time, vec3(0.0) - outward,
                dot(outward, wall - point_on(path, time)), path);
}

/// A path that ends inside a convex container is free. Otherwise the hit uses the wall nearest to
/// the path's end, which resolves in one slide iteration where the first wall hit would need
/// several.
Hit sweep_container(int k, Path path, mask live) {
  if (set.solids.at[k].shape == SHAPE_BOX) {
    const vec3 half_size = vec3(set.solids.at[k].half_size);
    const vec3 high = max(half_size - vec3(reach_of(path)), vec3(0.0));
    Hit hit = leave_box(path, vec3(0.0) - high, high, live);
    hit.is_buried = hit.found && greatest_part(abs(path.from) - half_size) > 0.0;
    return hit;
  }
  const Approach end = approach(k, path, 1.0);
  live = live && end.gap.size < 0.0;
  Hit hit = march_shape(k, path, live);
  const real time = keep(hit.found, hit.time);
  return strike(hit, live, time, end.normal, fma(time - 1.0, end.gap.growth, end.gap.size), path);
}

Hit sweep_shape(int k, Path path, mask live) {
  const bool is_convex_container =
      set.solids.at[k].contains != 0 && set.solids.at[k].shape != SHAPE_TORUS;
  return is_convex_container ? sweep_container(k, path, live) : march_shape(k, path, live);
}
