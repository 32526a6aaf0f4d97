// Each agent takes the mean heading of its neighbors, plus noise (Vicsek et al. 1995).

const int FLAT = 1;
const int VARIANTS = 2;

struct Constants {
  real radius_squared;
  real speed;
  real width;  // of the noise, in turns
  real cap;    // 1 - cos of half that
  real dt;
  Beat beat;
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
  sums.headings = add_scaled(sums.headings, keep(seen, real(1.0)), other.heading);
  return sums;
}

vec3 with_noise(vec3 way, BitPair draw, Constants rule) {
  const real share = to_fraction(draw.first);
  if (chosen(FLAT)) return turned_flat(way, at_angle(rule.width * (share - 0.5)));
  // For points uniform on a spherical cap, the cosine of the polar angle is uniform.
  const real drop = share * rule.cap;
  return tilted(way, vec3(1.0 - drop, sqrt(drop * (2.0 - drop)), 0.0), to_fraction(draw.second));
}

vec3 acceleration(Sums sums, Agent self, Constants rule) {
  const vec3 all = self.heading + sums.headings;
  const vec3 mean = select(is_zero(all), self.heading, unit(all));
  const vec3 way = with_noise(mean, draw_of(rule.beat, self.id, to_bits(rule.beat.whole)), rule);
  return acceleration_to(rule.speed * way, self, rule.dt);
}
