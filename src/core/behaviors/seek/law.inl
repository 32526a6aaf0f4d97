// Steers towards a point or the nearest neighbor, or away from it (Reynolds 1999).

const int NEAREST = 1;
const int CAUGHT = 2;  // the variant that runs on the prey, with the seekers as neighbors
const int VARIANTS = 3;

struct Constants {
  vec3 target;
  Period period;
  real radius_squared;
  real sense;  // 1 to seek and -1 to flee
  real weight;
  Steering steering;
  real catch_radius_squared;
  real dt;
};

struct Pair {
  real unused;
};

struct Sums {
  vec3 offset;
  real distance_squared;
};

Sums no_neighbors() {
  Sums sums;
  sums.offset = vec3(0.0);
  sums.distance_squared = 1e37;
  return sums;
}

/// The squared distance at which two agents pass in this step, if they hold their velocities.
real closest_approach(Agent self, Neighbor other, real dt) {
  const vec3 closing = dt * (self.velocity - other.velocity);
  const vec3 miss = add_scaled(other.offset, -closest_on_segment(closing, other.offset), closing);
  return dot(miss, miss);
}

Sums add_neighbor(Sums sums, Agent self, Neighbor other, Pair pair, Constants rule) {
  const real squared =
      has_option(CAUGHT) ? closest_approach(self, other, rule.dt) : other.distance_squared;
  const mask nearer = other.is_other && other.distance_squared < rule.radius_squared &&
                      squared < sums.distance_squared;
  sums.offset = select(nearer, other.offset, sums.offset);
  sums.distance_squared = select(nearer, squared, sums.distance_squared);
  return sums;
}

mask is_killed(Sums sums, Agent self, Constants rule) {
  return has_option(CAUGHT) ? sums.distance_squared < rule.catch_radius_squared : false_mask();
}

vec3 killer_offset(Sums sums) { return sums.offset; }

vec3 acceleration(Sums sums, Agent self, Constants rule) {
  if (has_option(CAUGHT)) return vec3(0.0);
  const vec3 offset =
      has_option(NEAREST) ? sums.offset : nearest_image(rule.target - self.position, rule.period);
  const vec3 desired = zero_unless(dot(offset, offset) < rule.radius_squared, rule.sense) * offset;
  if (any(rule.sense < 0.0)) return rule.weight * steer_along(desired, self, rule.steering);
  return rule.weight * steer_onto(desired, rule.weight, self, rule.steering);
}
