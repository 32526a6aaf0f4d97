// Particle Life (after Jeffrey Ventrella's Clusters).
//
// A neighbour at distance d adds F(d)/d times its offset. The tent's two sides are straight
// lines in d, so divided by d they are straight lines in 1/d, and the law never needs d itself.

const int INVERSE_CORE = 1;
const int FLAT_PROFILE = 2;
const int SHAPE_PER_PAIR = 4;
const int VARIANTS = 8;

/// With the core, the peak and the radius as lengths:
struct Shape {
  real rise_offset;  // (d - core)/(peak - core)/d = rise_offset + rise_slope/d
  real rise_slope;
  real fall_offset;  // (radius - d)/(radius - peak)/d = fall_offset + fall_slope/d
  real fall_slope;
  real push;  // scales the rising line, which is negative inside the core, to the core's force
  real radius_squared;
};

struct Constants {
  real strength;
  Shape shape;
};

struct Pair {
  real attraction;
  Shape shape;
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
real force_over_distance(real distance_squared, real attraction, Shape shape) {
  const real inverse = inversesqrt(distance_squared);
  const real rise = fma(inverse, shape.rise_slope, shape.rise_offset);
  const real fall = fma(inverse, shape.fall_slope, shape.fall_offset);

  real curve = min_with_positive(rise, positive_part(fall));
  if (chosen(FLAT_PROFILE)) {
    curve = select_negative(rise, rise, keep(distance_squared < shape.radius_squared, inverse));
  }
  if (chosen(INVERSE_CORE)) {
    // The rising line is rise_offset·(1 - core/d), which stops growing at a tenth of the core.
    curve = select_negative(rise, max(rise, -9.0 * shape.rise_offset) * inverse, curve);
  }
  return curve * select_negative(rise, shape.push, attraction);
}

Sums add_neighbor(Sums sums, Agent self, Neighbor other, Pair pair, Constants rule) {
  const Shape shape = chosen(SHAPE_PER_PAIR) ? pair.shape : rule.shape;
  const real weight = force_over_distance(other.distance_squared, pair.attraction, shape);
  sums.force = add_scaled(sums.force, weight, other.offset);
  return sums;
}

vec3 acceleration(Sums sums, Agent self, Constants rule) { return rule.strength * sums.force; }
