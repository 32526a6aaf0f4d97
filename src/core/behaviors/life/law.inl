// Particle Life (after Jeffrey Ventrella's Clusters).
//
// A neighbor at distance d adds F(d)/d times its offset. The tent's two sides are straight
// lines in d, so divided by d they are straight lines in 1/d, and the law never needs d itself.

const int INVERSE_CORE = 1;
const int FLAT_PROFILE = 2;
const int SHAPE_PER_PAIR = 4;
const int VARIANTS = 8;

/// The tent-shaped force curve. Its falling side is 1/d - 1/radius, and the rising side is on the
/// same scale. The factor that makes them meet at a height of 1 is folded into `attraction` and
/// `core_strength`.
struct ForceProfile {
  real fall_offset;  // -1/radius
  real rise_slope;   // rise = rise_slope/d + rise_offset, which is negative inside the core
  real rise_offset;
  real core_strength;
  real min_rise;  // at a tenth of the core, where an inverse core stops growing
  real radius_squared;
};

struct Constants {
  real strength;
  ForceProfile shape;
};

struct Pair {
  real attraction;
  ForceProfile shape;
};

struct Sums {
  vec3 field;
};

Sums no_neighbors() {
  Sums sums;
  sums.field = vec3(0.0);
  return sums;
}

real radial_term(real distance_squared, Constants rule) { return inversesqrt(distance_squared); }

/// F(d)/d. Positive attracts.
real central_weight(real inverse, real distance_squared, Pair pair, Constants rule) {
  const ForceProfile shape = has_option(SHAPE_PER_PAIR) ? pair.shape : rule.shape;
  const real fall = inverse + shape.fall_offset;
  const real rise = fma(inverse, shape.rise_slope, shape.rise_offset);

  real core = min(rise, 0.0);
  if (has_option(INVERSE_CORE)) core = max(core, shape.min_rise) * inverse;
  real curve = max(min(rise, fall), 0.0);
  if (has_option(FLAT_PROFILE))
    curve = zero_unless(rise >= 0.0 && distance_squared < shape.radius_squared, inverse);
  return fma(curve, pair.attraction, core * shape.core_strength);
}

Sums add_neighbor(Sums sums, Agent self, Neighbor other, Pair pair, Constants rule) {
  const real term = radial_term(other.distance_squared, rule);
  const real weight = central_weight(term, other.distance_squared, pair, rule);
  sums.field = add_scaled(sums.field, weight, other.offset);
  return sums;
}

vec3 acceleration(Sums sums, Agent self, Constants rule) { return rule.strength * sums.field; }
