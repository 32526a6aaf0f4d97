// Nik Lever's compute-shader flock: the velocity eases towards the sum of separation, alignment and
// cohesion.

const int TETHER = 1;
const int VARIANTS = 2;

struct Constants {
  real inverse_radius;
  real radius_squared;
  real speed;
  real speed_variation;
  real inertia;  // the fraction of the heading that is kept through a step
  vec3 target;
  vec3 anchor;  // of the tether
  Period period;
  real dt;
  RngState rng;
};

struct Pair {
  real unused;
};

struct Sums {
  vec3 headings;
  vec3 offsets;
  vec3 repulsion;
  real count;
};

Sums no_neighbors() {
  Sums sums;
  sums.headings = vec3(0.0);
  sums.offsets = vec3(0.0);
  sums.repulsion = vec3(0.0);
  sums.count = 0.0;
  return sums;
}

Sums add_neighbor(Sums sums, Agent self, Neighbor other, Pair pair, Constants rule) {
  const mask seen = other.is_other && other.distance_squared < rule.radius_squared;
  const real weight = zero_unless(seen, real(1.0));
  const real push =
      zero_unless(seen, inversesqrt_plus(other.distance_squared, -rule.inverse_radius));
  sums.headings = add_scaled(sums.headings, weight, other.heading);
  sums.offsets = add_scaled(sums.offsets, weight, other.offset);
  sums.repulsion = add_scaled(sums.repulsion, push, other.offset);
  sums.count = sums.count + weight;
  return sums;
}

vec3 acceleration(Sums sums, Agent self, Constants rule) {
  const real fraction = 1.0 / (1.0 + sums.count);
  const vec3 to_target = nearest_image(rule.target - self.position, rule.period);
  const vec3 to_center = fraction * (to_target + sums.offsets);
  const vec3 tether = nearest_image(self.position - rule.anchor, rule.period);
  const vec3 cohesion = has_option(TETHER) ? unit(tether + to_center) - tether : unit(to_center);
  const vec3 social = add_scaled(cohesion - sums.repulsion, fraction, sums.headings);
  const real speed = rule.speed * fma(rule.speed_variation, smooth_noise(rule.rng, self.id), 1.0);
  const vec3 direction = add_scaled(rule.inertia * self.heading, 1.0 - rule.inertia, social);
  return acceleration_to(speed * direction, self, rule.dt);
}
