// Couzin's model: concentric zones of repulsion, orientation and attraction (Couzin et al. 2002).

const int PLANAR = 1;
const int VARIANTS = 2;

struct Constants {
  real repulsion_squared;  // the outer radius of each zone
  real orientation_squared;
  real attraction_squared;
  real view_threshold;
  vec3 max_turn;  // (cos, sin) of the largest turn in one step
  real speed;
  real sigma;  // in turns
  real dt;
  RngState rng;
};

struct Pair {
  real unused;
};

struct Sums {
  vec3 repulsion;
  real repulsion_count;
  vec3 headings;
  vec3 attraction;
};

Sums no_neighbors() {
  Sums sums;
  sums.repulsion = vec3(0.0);
  sums.repulsion_count = 0.0;
  sums.headings = vec3(0.0);
  sums.attraction = vec3(0.0);
  return sums;
}

Sums add_neighbor(Sums sums, Agent self, Neighbor other, Pair pair, Constants rule) {
  const real squared = other.distance_squared;
  const real inverse = inversesqrt(squared);
  const mask is_close = squared < rule.repulsion_squared;
  const mask is_near = squared < rule.orientation_squared;
  const mask seen = other.is_other && !is_close && squared < rule.attraction_squared &&
                    in_view(self.heading, other, rule.view_threshold);
  sums.repulsion = add_scaled(sums.repulsion, zero_unless(is_close, inverse), other.offset);
  sums.repulsion_count = sums.repulsion_count + zero_unless(is_close && other.is_other, real(1.0));
  sums.headings = add_scaled(sums.headings, zero_unless(seen && is_near, real(1.0)), other.heading);
  sums.attraction =
      add_scaled(sums.attraction, zero_unless(seen && !is_near, inverse), other.offset);
  return sums;
}

/// Rotates `direction` by a normally distributed angle (Box and Muller 1958), to a random side.
vec3 add_gaussian_turn(vec3 direction, bits id, Constants rule) {
  const BitPair draw = random_draw(rule.rng, id, to_bits(rule.rng.whole));
  const real size = sqrt(max(-2.0 * log(1.0 - to_uniform(draw.first)), 0.0));
  const vec3 angle = cos_sin_turns(rule.sigma * size * cos_sin_turns(to_uniform(draw.second)).x);
  if (has_option(PLANAR)) return rotate_2d(direction, angle);
  return tilt(direction, angle, to_uniform(random_draw(rule.rng, draw.first, draw.second).first));
}

/// Turns as far towards `desired` as the turn rate allows.
vec3 turn_towards(vec3 heading, vec3 desired, Constants rule) {
  const vec3 side =
      turning_side(heading, desired, has_option(PLANAR) ? !false_mask() : false_mask());
  const vec3 max_turned = add_scaled(rule.max_turn.x * heading, rule.max_turn.y, side);
  // Compare chords, because cosines would lose a small turn to rounding.
  const mask in_reach = length(desired - heading) <= length(max_turned - heading);
  return select(in_reach, desired, max_turned);
}

vec3 acceleration(Sums sums, Agent self, Constants rule) {
  const vec3 social = select(sums.repulsion_count > 0.0, vec3(0.0) - sums.repulsion,
                             unit(sums.headings) + unit(sums.attraction));
  const vec3 desired =
      add_gaussian_turn(select(is_zero(social), self.heading, unit(social)), self.id, rule);
  return acceleration_to(rule.speed * turn_towards(self.heading, desired, rule), self, rule.dt);
}
