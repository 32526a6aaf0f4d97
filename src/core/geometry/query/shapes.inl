// Sphere sweeps against the analytic shapes, each centered on its local origin.

/// A shape's surface as seen from a point.
struct ShapeSample {
  Clearance clearance;
  real free_radius;  // of an empty ball that touches the surface at its nearest point
};

/// The offset of `p` from the shape's core: a sphere's center, a capsule's axis or a torus's
/// circle.
vec3 offset_from_core(int k, vec3 p) {
  const real core = world.colliders.at[k].core;
  if (world.colliders.at[k].shape != SHAPE_TORUS) {
    return vec3(p.x, p.y - clamp_between(p.y, -core, core), p.z);
  }
  const vec3 radial = vec3(p.x, 0.0, p.z);
  return add_scaled(p, -core, select(is_zero(radial), vec3(1.0, 0.0, 0.0), unit(radial)));
}

Clearance box_clearance(vec3 half_size, vec3 p) {
  const vec3 beyond = abs(p) - half_size;
  const vec3 offset = max(beyond, vec3(0.0));
  const mask is_inside = is_zero(offset);
  Clearance clearance;
  clearance.distance = select(is_inside, max_component(beyond), length(offset));
  clearance.normal = signs_of(p) * select(is_inside, max_axis(beyond), unit(offset));
  return clearance;
}

ShapeSample sample_shape(int k, vec3 p) {
  const int shape = world.colliders.at[k].shape;
  ShapeSample surface;
  surface.free_radius = FAR;
  if (shape == SHAPE_BOX) {
    surface.clearance = box_clearance(vec3(world.colliders.at[k].half_size), p);
  } else if (shape == SHAPE_PLANE) {
    surface.clearance.distance = p.y;
    surface.clearance.normal = vec3(0.0, 1.0, 0.0);
  } else {
    const vec3 offset = offset_from_core(k, p);
    surface.clearance.distance = length(offset) - world.colliders.at[k].radius;
    surface.clearance.normal = select(is_zero(offset), vec3(0.0, 1.0, 0.0), unit(offset));
  }

  if (world.colliders.at[k].is_container != 0) {
    surface.clearance.distance = -surface.clearance.distance;
    surface.clearance.normal = vec3(0.0) - surface.clearance.normal;
    if (shape != SHAPE_PLANE) surface.free_radius = world.colliders.at[k].radius;
  } else if (shape == SHAPE_TORUS) {
    // On the side of the hole, the empty ball can grow until its center is on the axis.
    const real from_axis = sqrt(fma(p.x, p.x, p.z * p.z));
    const real inward = (world.colliders.at[k].core - from_axis) /
                        max(surface.clearance.distance + world.colliders.at[k].radius, TINY);
    const real free_radius =
        world.colliders.at[k].core / max(inward, 1e-9) - world.colliders.at[k].radius;
    surface.free_radius = select(inward > 1e-9, free_radius, surface.free_radius);
  }
  return surface;
}

/// How far the sphere's center can advance inside an empty ball of radius 1/`curvature`.
real sphere_advance(Gap gap, real curvature, real move_squared) {
  const real a = 0.5 * curvature * move_squared;
  const real b = gap.rate * fma(-curvature, gap.size, 1.0);
  const real c = gap.size * fma(-0.5 * curvature, gap.size, 1.0);
  const real root = sqrt(max(fma(4.0 * a, c, b * b), 0.0));
  return select(b >= 0.0, (b + root + TINY) / fma(2.0, a, TINY * TINY),
                2.0 * c / (root - b + TINY));
}

/// One iteration of conservative advancement. Under nonuniform scale the sphere is an ellipsoid in
/// the shape's local space, and is treated as a sphere with the same width along the normal.
struct Approach {
  Gap gap;
  vec3 normal;
  real advance;
  mask is_inside;
};

Approach approach(int k, Path path, real time) {
  const vec3 inverse_scale = vec3(world.colliders.at[k].inverse_scale);
  const vec3 move = inverse_scale * (path.to - path.from);
  const ShapeSample surface = sample_shape(k, inverse_scale * point_on(path, time));
  const vec3 slope = inverse_scale * surface.clearance.normal;
  const real per_meter = length(slope);
  const real meters = 1.0 / per_meter;
  const real reach = per_meter * padded_radius(path);
  Gap local_gap;
  local_gap.size = surface.clearance.distance - reach;
  local_gap.rate = dot(surface.clearance.normal, move);

  Approach result;
  result.gap.size = meters * local_gap.size;
  result.gap.rate = meters * local_gap.rate;
  result.normal = meters * slope;
  result.advance = plane_advance(local_gap);
  const mask is_curved = surface.free_radius < FAR;
  if (any(is_curved)) {
    const real curvature = 1.0 / max(surface.free_radius - reach, per_meter * path.margin);
    result.advance =
        select(is_curved, sphere_advance(local_gap, curvature, dot(move, move)), result.advance);
  }
  result.is_inside = surface.clearance.distance < 0.0;
  return result;
}

Hit march_shape(int k, Path path, mask live) {
  Hit hit = no_hit();
  real time = 0.0;
  for (int steps = 63; steps >= 0 && any(live); --steps) {
    const Approach near = approach(k, path, time);
    if (steps == 63) hit.starts_inside = live && near.is_inside;
    const mask stopped = steps == 0 ? live : live && is_stopped(near.gap, time, path);
    hit = record_hit(hit, stopped, time, near.normal, near.gap.size, path);
    time = time + max(near.advance, 0.0);
    live = live && !stopped && time < 1.0;
    time = zero_unless(live, time);
  }
  return hit;
}

/// How far `p` lies beyond the walls of a box, on each axis.
vec3 overshoot(vec3 p, vec3 low, vec3 high) { return p - min(max(p, low), high); }

/// Where the path exits a box that the sphere's center must stay inside.
Hit exit_box(Path path, vec3 low, vec3 high, mask live) {
  const vec3 beyond = overshoot(path.to, low, high);
  // The fraction of the path that lies beyond each wall.
  const vec3 fraction_outside = abs(beyond * reciprocal(path.to - path.from));
  const real time = max(1.0 - max_component(fraction_outside), 0.0);
  const vec3 outward = signs_of(beyond) * max_axis(fraction_outside);
  const vec3 wall = path.to - beyond;
  return record_hit(no_hit(), live && max_component(abs(beyond)) > 0.0, time, vec3(0.0) - outward,
                    dot(outward, wall - point_on(path, time)), path);
}

/// A path that ends inside a convex container is free. Otherwise the hit uses the wall nearest to
/// the path's end, which resolves in one slide iteration where the first wall hit would need
/// several.
Hit sweep_container(int k, Path path, mask live) {
  if (world.colliders.at[k].shape == SHAPE_BOX) {
    const vec3 half_size = vec3(world.colliders.at[k].half_size);
    const vec3 high = max(half_size - vec3(padded_radius(path)), vec3(0.0));
    Hit hit = exit_box(path, vec3(0.0) - high, high, live);
    hit.starts_inside = hit.found && max_component(abs(path.from) - half_size) > 0.0;
    return hit;
  }
  const Approach end = approach(k, path, 1.0);
  live = live && end.gap.size < 0.0;
  Hit hit = march_shape(k, path, live);
  const real time = zero_unless(hit.found, hit.time);
  return record_hit(hit, live, time, end.normal, fma(time - 1.0, end.gap.rate, end.gap.size), path);
}

Hit sweep_shape(int k, Path path, mask live) {
  const bool is_convex_container =
      world.colliders.at[k].is_container != 0 && world.colliders.at[k].shape != SHAPE_TORUS;
  return is_convex_container ? sweep_container(k, path, live) : march_shape(k, path, live);
}
