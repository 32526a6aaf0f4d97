// Each agent pushes every other away, by a power of their distance (after Robert Hodgin).

const int FIRST_POWER = 1;  // the inverse square is the variant with no option
const int ANY_POWER = 2;
const int VARIANTS = 3;

struct Constants {
  real strength;
  real softening_squared;  // never 0
  // Closer than this, a step cannot resolve the force, which would make energy. So it is that of a
  // uniformly charged ball of this radius, and falls to 0 at the center. 0 if softening is enough.
  real core_radius;
  real radius_squared;
  real order;  // (power + 1) / 2
};

struct Pair {
  real unused;
};

struct Sums {
  vec3 field;
};

/// The weight of an offset, given the softened squared distance.
real falloff(real squared, Constants rule) {
  squared = max(squared, rule.core_radius * rule.core_radius);
  if (has_option(ANY_POWER)) return exp(min(-rule.order * log(squared), 60.0));
  const real inverse = inversesqrt(squared);
  return has_option(FIRST_POWER) ? inverse * inverse : inverse * inverse * inverse;
}

Sums no_neighbors() {
  Sums sums;
  sums.field = vec3(0.0);
  return sums;
}

real weight_at(vec3 offset, Constants rule) {
  return falloff(add_dot(rule.softening_squared, offset, offset), rule);
}

real radial_term(real distance_squared, Constants rule) {
  return falloff(distance_squared + rule.softening_squared, rule);
}

real central_weight(real weight, real distance_squared, Pair pair, Constants rule) {
  return zero_unless(distance_squared < rule.radius_squared, weight);
}

Sums add_neighbor(Sums sums, Agent self, Neighbor other, Pair pair, Constants rule) {
  const real term = radial_term(other.distance_squared, rule);
  const real weight = central_weight(term, other.distance_squared, pair, rule);
  sums.field = add_scaled(sums.field, weight, other.offset);
  return sums;
}

/// `add_neighbor` without a cutoff radius.
vec3 add_source(vec3 field, vec3 offset, Constants rule) {
  return add_scaled(field, weight_at(offset, rule), offset);
}

/// Multipole expansion about the centroid, up to the quadrupole. Softening adds a trace term.
vec3 add_cluster(vec3 field, Cluster cluster, Constants rule) {
  const vec3 r = cluster.offset;
  const real squared = add_dot(rule.softening_squared, r, r);
  const real weight = falloff(squared, rule);
  const real inverse = inversesqrt(squared);
  const real inverse_squared = inverse * inverse;
  const real slope = zero_unless(squared > rule.core_radius * rule.core_radius,
                                 -2.0 * rule.order * inverse_squared);
  vec3 sheared = add_scaled(r.x * cluster.moment_x, r.y, cluster.moment_y);
  if (DIMENSIONS == 3) sheared = add_scaled(sheared, r.z, cluster.moment_z);
  const real stretch =
      fma(dot(r, sheared) * inverse_squared, -1.0 - rule.order, 0.5 * cluster.moment_trace);
  field = add_scaled(field, weight * slope, sheared);
  return add_scaled(field, weight * fma(slope, stretch, cluster.count), r);
}

/// The multipole acceptance criterion: whether the error of `add_cluster`, estimated from the
/// omitted terms, is within `budget` for agents between `gap` and `reach` from the centroid.
mask can_approximate(vec3 gap, vec3 reach, real radius, real moment_trace, real budget,
                     Constants rule) {
  const real squared = add_dot(rule.softening_squared, gap, gap);
  const real truncation_error = moment_trace * radius * falloff(squared, rule);
  const mask is_accurate = radius * radius < 0.64 * squared && truncation_error <= budget * squared;
  // The expansion does not hold across the edge of the core. Within it, the force is linear.
  const real outer = rule.core_radius + radius;
  const real inner = max(rule.core_radius - radius, 0.0);
  return (is_accurate && (squared >= outer * outer || radius <= 0.0)) ||
         add_dot(rule.softening_squared, reach, reach) < inner * inner;
}

vec3 acceleration(Sums sums, Agent self, Constants rule) {
  return (-rule.strength / mass_of(self.params)) * sums.field;
}
