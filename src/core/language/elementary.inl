// The functions behind operations.inl, in the subset common to C++ and GLSL. Unlike the intrinsics,
// they take any argument, and give a value that is not finite where Python would raise an error.

const float TURNS_PER_RADIAN = 0.15915494F;
const float HALF_PI = 1.5707963268F;

real truth(mask condition) { return zero_unless(condition, real(1.0)); }
real infinity() { return from_pattern(bits(0x7F800000U)); }
real not_a_number() { return from_pattern(bits(0x7FC00000U)); }

/// The result has the sign of `b`, and is smaller than it.
real modulo(real a, real b) {
  const real rest = fma(-floor(a / b), b, a);
  const real same_sign = select((rest < 0.0 && b > 0.0) || (rest > 0.0 && b < 0.0), rest + b, rest);
  return select(abs(same_sign) >= abs(b), same_sign - b, same_sign);
}

real any_exp(real x) {
  const mask is_in_range = x <= 88.0;
  return select(is_in_range, exp(zero_unless(is_in_range, x)), x * infinity());
}

real any_log(real x) {
  const mask is_in_range = x > 0.0 && is_finite(x);
  return select(is_in_range, log(max(zero_unless(is_in_range, x), 1.2e-38)), not_a_number());
}

real real_power(real base, real exponent) {
  const real size = any_exp(exponent * any_log(abs(base)));
  const real signed_size = select(floor(0.5 * exponent) < 0.5 * exponent, -size, size);
  const real of_negative = select(floor(exponent) < exponent, not_a_number(), signed_size);
  const real of_zero = select(exponent < 0.0, infinity(), truth(exponent <= 0.0));
  return select(base > 0.0, size, select(base < 0.0, of_negative, of_zero));
}

/// Reduces the angle to within π/8 of an axis or a diagonal, and sums the Taylor series there.
real arc_tangent(real y, real x) {
  const mask is_steep = abs(y) > abs(x);
  const real low = select(is_steep, abs(x), abs(y));
  const real high = select(is_steep, abs(y), abs(x));
  const mask is_diagonal = low > 0.41421356 * high;
  const real t = select(is_diagonal, low - high, low) /
                 select(is_diagonal, low + high, select(high > 0.0, high, real(1.0)));
  real series = -1.0 / 15.0;
  for (int n = 13; n > 0; n -= 2) series = fma(series, t * t, ((n & 2) == 0 ? 1.0 : -1.0) / n);
  real angle = fma(series, t, zero_unless(is_diagonal, real(0.5 * HALF_PI)));
  angle = select(is_steep, HALF_PI - angle, angle);
  angle = select(x < 0.0, 2.0 * HALF_PI - angle, angle);
  return select(y < 0.0, -angle, angle);
}

bool noise_is_solid() { return true; }
#include "core/behaviors/law/gradient_noise.inl"

/// The shift keeps whole numbers off the lattice, where the noise is zero.
real solid_noise(vec3 position, real key) {
  const vec3 shifted = select(is_finite(position.x + position.y + position.z),
                              position + vec3(0.37, 0.59, 0.23), vec3(0.0));
  const LatticeCell cell = cell_at(shifted, vec3(0.0), hash32(to_bits(key)));
  return sample_cube(cell.corner, cell, time_slice_at(bits(0U), real(0.0))).value;
}

/// Uniform in [0, 1), for one call site. `other` is 0, or a neighbor's id plus 1. The second word
/// adds precision near 0, for small probabilities.
real uniform_draw(real first_key, real second_key, bits site, bits other, bits id, bits counter) {
  BitPair key;
  key.first = to_bits(first_key) ^ (site << 16);
  key.second = to_bits(second_key) + other;
  const BitPair draw = random_bits(key, id, counter);
  return min(fma(to_uniform(draw.second), 1.0 / 16777216.0, to_uniform(draw.first)), 0.99999994);
}

/// A draw that is the same in every step, from a site that no call in code has.
real cue_draw(real first_key, real second_key, bits id) {
  return uniform_draw(first_key, second_key, bits(0xFFFFU), bits(0U), id, bits(0U));
}

/// `to_real` for any 32 bits.
real id_as_real(bits id) { return fma(to_real(id >> 16), 65536.0, to_real(id & bits(0xFFFFU))); }

#define SHOAL_OPERATION(op, operands, passed_on, value) \
  real apply_##op(real a, real b, real c, real d) { return value; }
#include "core/language/operations.inl"
#undef SHOAL_OPERATION
