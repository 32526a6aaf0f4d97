// Separation, alignment and cohesion (Reynolds 1987), in the form of Sebastian Lague's boids.

const int LIMITED_VIEW = 1;
const int BRAKE = 2;
const int VARIANTS = 4;

struct Constants {
  real radius_squared;
  real separation_radius_squared;
  real view_threshold;
  real alignment;
  real cohesion;
  real separation;
  Steering steering;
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
  mask seen = other.is_other && other.distance_squared < rule.radius_squared;
  if (has_option(LIMITED_VIEW)) seen = seen && in_view(self.heading, other, rule.view_threshold);
  const real weight = zero_unless(seen, real(1.0));
  const mask close = seen && other.distance_squared < rule.separation_radius_squared;
  sums.headings = add_scaled(sums.headings, weight, other.heading);
  sums.offsets = add_scaled(sums.offsets, weight, other.offset);
  sums.repulsion =
      add_scaled(sums.repulsion, zero_unless(close, 1.0 / other.distance_squared), other.offset);
  if (has_option(BRAKE)) sums.count = sums.count + weight;
  return sums;
}

/// The steering for one rule. It is zero if nothing is desired, unless BRAKE is set and there are
/// neighbors.
vec3 rule_steering(vec3 desired, Sums sums, Agent self, Constants rule) {
  const mask idle = has_option(BRAKE) ? sums.count < 0.5 : is_zero(desired);
  return select(idle, vec3(0.0), steer(desired, self, rule.steering));
}

vec3 acceleration(Sums sums, Agent self, Constants rule) {
  return rule.alignment * rule_steering(sums.headings, sums, self, rule) +
         rule.cohesion * rule_steering(sums.offsets, sums, self, rule) +
         rule.separation * rule_steering(vec3(0.0) - sums.repulsion, sums, self, rule);
}
