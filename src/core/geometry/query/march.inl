// Moves a ball along a straight path by conservative advancement (Mirtich 1996): each stride is
// only as long as is proved free. Rounding, or too few strides, can stop it early but never late.

struct Path {
  vec3 from;
  vec3 to;
  real radius;
  real skin;  // a further gap, to absorb rounding
};

struct Hit {
  mask found;
  real time;       // the share of the path that is proved free
  vec3 center;     // where the ball is then
  vec3 normal;     // away from the surface
  real lift;       // how far along the normal the ball must go to be well clear
  vec3 drift;      // how far the step carries the surface
  mask is_buried;  // the path starts within a solid
};

/// What is known of a surface from one point.
struct Clearance {
  real distance;  // negative within a solid
  vec3 normal;
};

/// The room between the ball and a surface, and how it grows over the whole path.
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

/// The axis on which `v` is greatest.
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

/// The skin is in proportion to the coordinates, as their rounding is.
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

/// The lanes of `other` that are found sooner than in `hit`.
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

/// Notes a hit in some lanes, by a surface that leaves a gap of `size`.
Hit strike(Hit hit, mask lanes, real time, vec3 normal, real size, Path path) {
  hit.found = hit.found || lanes;
  hit.time = select(lanes, time, hit.time);
  hit.normal = select(lanes, normal, hit.normal);
  hit.lift = select(lanes, path.skin - size, hit.lift);
  return hit;
}

/// A ball that touches a surface is stopped only if its path ends short of clearing it, so one
/// that starts too close can still leave.
mask is_stopped(Gap gap, real time, Path path) {
  return gap.size < 0.25 * path.skin && fma(gap.growth, 1.0 - time, gap.size) < 0.0;
}

/// How much further the ball can go before it meets a flat surface.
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

/// A path made ready for many boxes, which are first scaled and then widened by its reach.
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
