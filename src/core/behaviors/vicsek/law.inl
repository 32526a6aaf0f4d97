// Each agent takes the mean heading of its neighbors, plus noise (Vicsek et al. 1995).

const int PLANAR = 1;
const int VARIANTS = 2;

struct Constants {
  real radius_squared;
  real speed;
  real width;       // of the noise, in turns
  real cap_height;  // 1 - cos of half that
  real dt;
  RngState rng;
};

struct Pair {
  real unused;
};

struct Sums {
  vec3 headings;
};

Sums no_neighbors() {
  Sums sums;
  sums.headings = vec3(0.0);
  return sums;
}

Sums add_neighbor(Sums sums, Agent self, Neighbor other, Pair pair, Constants rule) {
  const mask seen = other.is_other && other.distance_squared < rule.radius_squared;
  sums.headings = add_scaled(sums.headings, zero_unless(seen, real(1.0)), other.heading);
  return sums;
}

vec3 add_uniform_turn(vec3 direction, BitPair draw, Constants rule) {
  const real fraction = to_uniform(draw.first);
  if (has_option(PLANAR)) return rotate_2d(direction, cos_sin_turns(rule.width * (fraction - 0.5)));
  // For points uniform on a spherical cap, the cosine of the polar angle is uniform.
  const real drop = fraction * rule.cap_height;
  return tilt(direction, vec3(1.0 - drop, sqrt(drop * (2.0 - drop)), 0.0), to_uniform(draw.second));
}

vec3 acceleration(Sums sums, Agent self, Constants rule) {
  const vec3 all = self.heading + sums.headings;
  const vec3 mean = select(is_zero(all), self.heading, unit(all));
  const vec3 direction =
      add_uniform_turn(mean, random_draw(rule.rng, self.id, to_bits(rule.rng.whole)), rule);
  return acceleration_to(rule.speed * direction, self, rule.dt);
}
