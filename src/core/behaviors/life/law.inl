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
  real rise_slope;   // rise = rise_slope·fall + rise_offset, which is negative inside the core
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
  vec3 force;
};

Sums no_neighbors() {
  Sums sums;
  sums.force = vec3(0.0);
  return sums;
}

/// F(d)/d. Positive attracts.
real force_over_distance(real distance_squared, real attraction, ForceProfile shape) {
  const real fall = inversesqrt_plus(distance_squared, shape.fall_offset);
  const real rise = fma(fall, shape.rise_slope, shape.rise_offset);
  const real inverse = inversesqrt(distance_squared);

  real curve = min(rise, max(fall, 0.0));
  if (has_option(FLAT_PROFILE)) {
    curve =
        select_negative(rise, rise, zero_unless(distance_squared < shape.radius_squared, inverse));
  }
  if (has_option(INVERSE_CORE)) {
    curve = select_negative(rise, max(rise, shape.min_rise) * inverse, curve);
  }
  return curve * select_negative(rise, shape.core_strength, attraction);
}

Sums add_neighbor(Sums sums, Agent self, Neighbor other, Pair pair, Constants rule) {
  const ForceProfile shape = has_option(SHAPE_PER_PAIR) ? pair.shape : rule.shape;
  const real weight = force_over_distance(other.distance_squared, pair.attraction, shape);
  sums.force = add_scaled(sums.force, weight, other.offset);
  return sums;
}

vec3 acceleration(Sums sums, Agent self, Constants rule) { return rule.strength * sums.force; }
