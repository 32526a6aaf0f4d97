// Math helpers in the subset common to C++ and GLSL. No include guard: it is compiled with each
// law.

/// Below this squared length, a float vector has no usable direction.
const float MIN_LENGTH_SQUARED = 1e-30F;

mask false_mask() { return real(0.0) > real(1.0); }

real clamp_between(real x, real low, real high) { return min(max(x, low), high); }

/// Smoothstep, for `x` from 0 to 1.
real cubic_ease(real x) { return x * x * fma(x, -2.0, 3.0); }

/// Smootherstep: the second derivative is also 0 at the ends, as gradient noise needs (Perlin
/// 2002).
real quintic_ease(real x) { return x * x * x * (x * (6.0 * x - 15.0) + 10.0); }

/// (cos, sin, 0) of an angle in turns, accurate to 1e-6.
vec3 cos_sin_turns(real turns) {
  const real x = turns - floor(turns + 0.5);
  const real xx = x * x;
  // Taylor series for the half angle, then the double-angle formulas.
  const real odd =
      fma(fma(fma(xx, -0.0073704309, 0.0821458866), xx, -0.5992645293), xx, 2.55016404);
  const real even =
      fma(fma(fma(xx, 0.0019295743, -0.0258068914), xx, 0.2353306304), xx, -1.33526277);
  const real sine = x * fma(fma(odd, xx, -5.16771278), xx, 3.14159265);
  const real cosine = fma(fma(fma(even, xx, 4.05871213), xx, -4.9348022), xx, 1.0);
  return vec3(fma(-2.0 * sine, sine, 1.0), 2.0 * sine * cosine, 0.0);
}

mask is_zero(vec3 v) { return dot(v, v) < MIN_LENGTH_SQUARED; }

/// Normalizes `v`. The zero vector stays zero.
vec3 unit(vec3 v) { return zero_unless(!is_zero(v), 1.0 / length(v)) * v; }

/// Shortens `v` to `limit` if it is longer.
vec3 clamp_length(vec3 v, real limit) {
  const real size = length(v);
  return select(size > limit, limit / size, real(1.0)) * v;
}

/// The component of `v` perpendicular to the unit vector `axis`.
vec3 perpendicular_part(vec3 v, vec3 axis) { return add_scaled(v, -dot(v, axis), axis); }

/// The parameter, from 0 to 1, of the point closest to `point` on the segment from the origin to
/// `edge`.
real closest_on_segment(vec3 edge, vec3 point) {
  return clamp_between(dot(point, edge) / max(dot(edge, edge), MIN_LENGTH_SQUARED), 0.0, 1.0);
}

/// The world's up direction: +y in 3D, and +z in 2D, which is seen from above.
vec3 up_axis(int dimensions) { return dimensions == 2 ? vec3(0.0, 0.0, 1.0) : vec3(0.0, 1.0, 0.0); }

/// The local +x axis of an unbanked agent whose local +z is `heading`.
vec3 side_axis(vec3 heading, vec3 up) {
  const vec3 side = cross(up, heading);
  return select(is_zero(side), vec3(1.0, 0.0, 0.0), unit(side));
}

/// Rotates counterclockwise in the xy plane. `angle` is (cos, sin), as from `cos_sin_turns`.
vec3 rotate_2d(vec3 direction, vec3 angle) {
  return add_scaled(angle.x * direction, angle.y, vec3(-direction.y, direction.x, 0.0));
}

/// Tilts the unit vector `direction` by `angle`, given as (cos, sin). `turns` is the azimuth of the
/// tilt.
vec3 tilt(vec3 direction, vec3 angle, real turns) {
  const vec3 side = side_axis(direction, up_axis(3));
  const vec3 azimuth = cos_sin_turns(turns);
  const vec3 lateral = add_scaled(azimuth.x * side, azimuth.y, cross(direction, side));
  return add_scaled(angle.x * direction, angle.y, lateral);
}
