// Small helpers in the language of the laws. No include guard: it is compiled beside each law.

/// A vector whose square is less than this has no direction that a float could hold.
const float LEAST_LENGTH_SQUARED = 1e-30F;

mask never() { return real(0.0) > real(1.0); }

real clamp_between(real x, real low, real high) { return min(max(x, low), high); }

/// Eases from 0 to 1 as `x` does, and is level at both ends.
real ease(real x) { return x * x * fma(x, -2.0, 3.0); }

mask is_zero(vec3 v) { return dot(v, v) < LEAST_LENGTH_SQUARED; }

/// unit(0) is 0.
vec3 unit(vec3 v) { return keep(!is_zero(v), 1.0 / length(v)) * v; }

/// Shortens `v` to `limit` if it is longer.
vec3 cap(vec3 v, real limit) {
  const real size = length(v);
  return select(size > limit, limit / size, real(1.0)) * v;
}

/// The part of `v` at right angles to the unit vector `axis`.
vec3 across(vec3 v, vec3 axis) { return add_scaled(v, -dot(v, axis), axis); }

/// The fraction of `edge` at which it comes nearest to `point`. Both start at the same place.
real nearest_along(vec3 edge, vec3 point) {
  return clamp_between(dot(point, edge) / max(dot(edge, edge), LEAST_LENGTH_SQUARED), 0.0, 1.0);
}

/// The way that an animal's back faces. A 2D world is seen from above.
vec3 sky_of(int dimensions) { return dimensions == 2 ? vec3(0.0, 0.0, 1.0) : vec3(0.0, 1.0, 0.0); }

/// The +x of an animal that flies level along `heading`, which is its +z.
vec3 level_side(vec3 heading, vec3 sky) {
  const vec3 side = cross(sky, heading);
  return select(is_zero(side), vec3(1.0, 0.0, 0.0), unit(side));
}
