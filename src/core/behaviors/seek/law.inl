// Steers towards a point or the nearest neighbor, or away from it (Reynolds 1999).

const int NEAREST = 1;
const int CAUGHT = 2;  // the variant that runs on the prey, with the seekers as neighbors
const int VARIANTS = 3;

struct Constants {
  vec3 target;
  real radius_squared;
  real sense;  // 1 to seek and -1 to flee
  real weight;
  Steering steering;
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

Sums add_neighbor(Sums sums, Agent self, Neighbor other, Pair pair, Constants rule) {
  const mask nearer =
      other.is_other && other.distance_squared < min(sums.distance_squared, rule.radius_squared);
  sums.offset = select(nearer, other.offset, sums.offset);
  sums.distance_squared = select(nearer, other.distance_squared, sums.distance_squared);
  return sums;
}

mask is_killed(Sums sums, Agent self, Constants rule) {
  return has_option(CAUGHT) ? sums.distance_squared < rule.radius_squared : false_mask();
}

vec3 acceleration(Sums sums, Agent self, Constants rule) {
  if (has_option(CAUGHT)) return vec3(0.0);
  const vec3 offset = has_option(NEAREST) ? sums.offset : rule.target - self.position;
  const real sense = zero_unless(dot(offset, offset) < rule.radius_squared, rule.sense);
  return rule.weight * steer_or_coast(sense * offset, self, rule.steering);
}
