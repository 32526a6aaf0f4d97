// Building blocks for sweeping a sphere by conservative advancement (Mirtich 1996): each advance is
// only as long as is proved free. Rounding or the iteration limit can stop it early, never late.

/// A sphere that moves along a straight line.
struct Path {
  vec3 from;
  vec3 to;
  real radius;
  real skin;  // extra clearance, to absorb rounding error
};

struct Hit {
  mask found;
  real time;       // the fraction of the path that is proved free
  vec3 center;     // of the sphere at that time
  vec3 normal;     // away from the surface
  real lift;       // the distance along the normal that restores the margin
  vec3 drift;      // of the surface during the step
  mask is_buried;  // the path starts inside a collider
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
  real growth;
};

/// The part of a path that lies in a box. It is empty if `enter` is after `leave`.
struct Interval {
  real enter;
  real leave;
};

real least_part(vec3 v) { return min(v.x, min(v.y, v.z)); }
real greatest_part(vec3 v) { return max(v.x, max(v.y, v.z)); }
real sign_of(real x) { return select(x < 0.0, real(-1.0), real(1.0)); }
real reciprocal(real x) { return 1.0 / select(abs(x) < TINY, real(TINY), x); }
vec3 reciprocal(vec3 v) { return vec3(reciprocal(v.x), reciprocal(v.y), reciprocal(v.z)); }

/// The unit axis of the largest component of `v`.
vec3 greatest_axis(vec3 v) {
  const mask x = v.x >= v.y && v.x >= v.z;
  const mask y = !x && v.y >= v.z;
  return vec3(keep(x, real(1.0)), keep(y, real(1.0)), keep(!x && !y, real(1.0)));
}

vec3 signs_of(vec3 v) { return vec3(sign_of(v.x), sign_of(v.y), sign_of(v.z)); }

vec3 along(Axes axes, vec3 v) {
  return add_scaled(add_scaled(v.x * vec3(axes.x), v.y, vec3(axes.y)), v.z, vec3(axes.z));
}
vec3 out_of(Axes axes, vec3 p) { return vec3(axes.origin) + along(axes, p); }
vec3 into(Axes axes, vec3 p) {
  const vec3 v = p - vec3(axes.origin);
  return vec3(dot(v, vec3(axes.x)), dot(v, vec3(axes.y)), dot(v, vec3(axes.z)));
}

vec3 point_on(Path path, real time) { return add_scaled(path.from, time, path.to - path.from); }
real reach_of(Path path) { return path.radius + path.skin; }

/// The margin is proportional to the coordinates, as their rounding error is.
Path path_between(vec3 from, vec3 to, real radius) {
  Path path;
  path.from = from;
  path.to = to;
  path.radius = radius;
  path.skin = fma(greatest_part(abs(from) + abs(to)), SKIN, 1e-12);
  return path;
}

Hit no_hit() {
  Hit hit;
  hit.found = never();
  hit.time = 1.0;
  hit.center = vec3(0.0);
  hit.normal = vec3(0.0);
  hit.lift = 0.0;
  hit.drift = vec3(0.0);
  hit.is_buried = never();
  return hit;
}

/// The lanes in which `other` comes before `hit`.
mask is_sooner(Hit other, Hit hit) { return other.found && (!hit.found || other.time < hit.time); }

Hit sooner(Hit hit, Hit other) {
  const mask taken = is_sooner(other, hit);
  hit.found = hit.found || other.found;
  hit.time = select(taken, other.time, hit.time);
  hit.center = select(taken, other.center, hit.center);
  hit.normal = select(taken, other.normal, hit.normal);
  hit.lift = select(taken, other.lift, hit.lift);
  hit.drift = select(taken, other.drift, hit.drift);
  hit.is_buried = hit.is_buried || other.is_buried;
  return hit;
}

/// Records a hit in `lanes`, on a surface at a gap of `size`.
Hit strike(Hit hit, mask lanes, real time, vec3 normal, real size, Path path) {
  hit.found = hit.found || lanes;
  hit.time = select(lanes, time, hit.time);
  hit.normal = select(lanes, normal, hit.normal);
  hit.lift = select(lanes, path.skin - size, hit.lift);
  return hit;
}

/// A sphere that touches a surface stops only if its path does not end clear of it, so one that
/// starts too close can still leave.
mask is_stopped(Gap gap, real time, Path path) {
  return gap.size < 0.25 * path.skin && fma(gap.growth, 1.0 - time, gap.size) < 0.0;
}

/// How far the sphere can advance, as a fraction of the path, before it hits a plane.
real flat_stride(Gap gap) {
  return select(gap.growth < -TINY, gap.size / max(-gap.growth, TINY), real(FAR));
}

/// `low` and `high` are the times at which the path meets the box's planes.
Interval between_planes(vec3 low, vec3 high, real limit) {
  Interval interval;
  interval.enter = max(greatest_part(min(low, high)), 0.0);
  interval.leave = min(least_part(max(low, high)), limit);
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
  const vec3 pace = reciprocal(path.to - path.from);
  const vec3 margin = vec3(fma(path.skin, 2.0, path.radius));
  Slabs slabs;
  slabs.slope = scale * pace;
  slabs.low_start = (vec3(0.0) - margin - path.from) * pace;
  slabs.high_start = (margin - path.from) * pace;
  return slabs;
}

Interval within(Node node, Slabs slabs, real limit) {
  return between_planes(fma(vec3(node.low), slabs.slope, slabs.low_start),
                        fma(vec3(node.high), slabs.slope, slabs.high_start), limit);
}

mask is_met(Interval interval) { return interval.enter <= interval.leave; }
