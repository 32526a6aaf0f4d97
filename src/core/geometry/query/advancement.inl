// Building blocks for sweeping a sphere by conservative advancement (Mirtich 1996): each advance is
// only as long as is proved free. Rounding or the iteration limit can stop it early, never late.

/// A sphere that moves along a straight line.
struct Path {
  vec3 from;
  vec3 to;
  real radius;
  real margin;  // extra clearance, to absorb rounding error
};

struct Hit {
  mask found;
  real time;           // the fraction of the path that is proved free
  vec3 center;         // of the sphere at that time
  vec3 normal;         // away from the surface
  real push_out;       // the distance along the normal that restores the margin
  vec3 displacement;   // of the surface in one step, at its true speed
  mask starts_inside;  // the path starts inside a collider
};

/// The distance and direction from a surface to a point.
struct Clearance {
  real distance;  // negative inside
  vec3 normal;
};

/// The distance between the sphere and a surface, and its derivative with respect to the path's
/// parameter.
struct Gap {
  real size;
  real rate;
};

/// The part of a path that lies in a box. It is empty if `enter` is after `leave`.
struct Interval {
  real enter;
  real leave;
};

real min_component(vec3 v) { return min(v.x, min(v.y, v.z)); }
real max_component(vec3 v) { return max(v.x, max(v.y, v.z)); }
real sign_of(real x) { return select(x < 0.0, real(-1.0), real(1.0)); }
real reciprocal(real x) { return 1.0 / select(abs(x) < TINY, real(TINY), x); }
vec3 reciprocal(vec3 v) { return vec3(reciprocal(v.x), reciprocal(v.y), reciprocal(v.z)); }

/// The unit axis of the largest component of `v`.
vec3 max_axis(vec3 v) {
  const mask x = v.x >= v.y && v.x >= v.z;
  const mask y = !x && v.y >= v.z;
  return vec3(zero_unless(x, real(1.0)), zero_unless(y, real(1.0)),
              zero_unless(!x && !y, real(1.0)));
}

vec3 signs_of(vec3 v) { return vec3(sign_of(v.x), sign_of(v.y), sign_of(v.z)); }

vec3 transform_vector(Axes axes, vec3 v) {
  return add_scaled(add_scaled(v.x * vec3(axes.x), v.y, vec3(axes.y)), v.z, vec3(axes.z));
}
vec3 transform_point(Axes axes, vec3 p) { return vec3(axes.origin) + transform_vector(axes, p); }
vec3 to_local(Axes axes, vec3 p) {
  const vec3 v = p - vec3(axes.origin);
  return vec3(dot(v, vec3(axes.x)), dot(v, vec3(axes.y)), dot(v, vec3(axes.z)));
}

vec3 point_on(Path path, real time) { return add_scaled(path.from, time, path.to - path.from); }
real padded_radius(Path path) { return path.radius + path.margin; }

/// The margin is proportional to the coordinates, as their rounding error is.
Path path_between(vec3 from, vec3 to, real radius) {
  Path path;
  path.from = from;
  path.to = to;
  path.radius = radius;
  path.margin = fma(max_component(abs(from) + abs(to)), RELATIVE_MARGIN, 1e-12);
  return path;
}

Hit no_hit() {
  Hit hit;
  hit.found = false_mask();
  hit.time = 1.0;
  hit.center = vec3(0.0);
  hit.normal = vec3(0.0);
  hit.push_out = 0.0;
  hit.displacement = vec3(0.0);
  hit.starts_inside = false_mask();
  return hit;
}

/// The lanes in which `other` comes before `hit`.
mask is_earlier(Hit other, Hit hit) { return other.found && (!hit.found || other.time < hit.time); }

Hit earliest(Hit hit, Hit other) {
  const mask taken = is_earlier(other, hit);
  hit.found = hit.found || other.found;
  hit.time = select(taken, other.time, hit.time);
  hit.center = select(taken, other.center, hit.center);
  hit.normal = select(taken, other.normal, hit.normal);
  hit.push_out = select(taken, other.push_out, hit.push_out);
  hit.displacement = select(taken, other.displacement, hit.displacement);
  hit.starts_inside = hit.starts_inside || other.starts_inside;
  return hit;
}

/// Records a hit in `lanes`, on a surface at a gap of `size`.
Hit record_hit(Hit hit, mask lanes, real time, vec3 normal, real size, Path path) {
  hit.found = hit.found || lanes;
  hit.time = select(lanes, time, hit.time);
  hit.normal = select(lanes, normal, hit.normal);
  hit.push_out = select(lanes, path.margin - size, hit.push_out);
  return hit;
}

/// A sphere that touches a surface stops only if its path does not end clear of it, so one that
/// starts too close can still leave.
mask is_stopped(Gap gap, real time, Path path) {
  return gap.size < 0.25 * path.margin && fma(gap.rate, 1.0 - time, gap.size) < 0.0;
}

/// How far the sphere can advance, as a fraction of the path, before it hits a plane.
real plane_advance(Gap gap) {
  return select(gap.rate < -TINY, gap.size / max(-gap.rate, TINY), real(FAR));
}

/// `low` and `high` are the times at which the path meets the box's planes.
Interval slab_interval(vec3 low, vec3 high, real limit) {
  Interval interval;
  interval.enter = max(max_component(min(low, high)), 0.0);
  interval.leave = min(min_component(max(low, high)), limit);
  return interval;
}

/// Precomputed terms for slab tests against many boxes, which are scaled and then padded by the
/// path's radius and margin.
struct Slabs {
  vec3 slope;
  vec3 low_start;
  vec3 high_start;
};

Slabs slabs_of(Path path, vec3 scale) {
  const vec3 inverse_direction = reciprocal(path.to - path.from);
  const vec3 padding = vec3(fma(path.margin, 2.0, path.radius));
  Slabs slabs;
  slabs.slope = scale * inverse_direction;
  slabs.low_start = (vec3(0.0) - padding - path.from) * inverse_direction;
  slabs.high_start = (padding - path.from) * inverse_direction;
  return slabs;
}

Interval intersect_node(BvhNode node, Slabs slabs, real limit) {
  return slab_interval(fma(vec3(node.low), slabs.slope, slabs.low_start),
                       fma(vec3(node.high), slabs.slope, slabs.high_start), limit);
}

mask is_nonempty(Interval interval) { return interval.enter <= interval.leave; }
