// Couzin's model: concentric zones of repulsion, orientation and attraction (Couzin et al. 2002).

const int FLAT = 1;
const int VARIANTS = 2;

struct Constants {
  real repulsion_squared;  // the outer radius of each zone
  real orientation_squared;
  real attraction_squared;
  real view_threshold;
  vec3 most_turn;  // (cos, sin) of the largest turn in one step
  real speed;
  real sigma;  // in turns
  real dt;
  Beat beat;
};

struct Pair {
  real unused;
};

struct Sums {
  vec3 crowding;
  real crowd;
  vec3 headings;
  vec3 pull;
};

Sums no_neighbors() {
  Sums sums;
  sums.crowding = vec3(0.0);
  sums.crowd = 0.0;
  sums.headings = vec3(0.0);
  sums.pull = vec3(0.0);
  return sums;
}

Sums add_neighbor(Sums sums, Agent self, Neighbor other, Pair pair, Constants rule) {
  const real squared = other.distance_squared;
  const real inverse = inversesqrt(squared);
  const mask is_close = squared < rule.repulsion_squared;
  const mask is_near = squared < rule.orientation_squared;
  const mask seen = other.is_other && !is_close && squared < rule.attraction_squared &&
                    in_view(self.heading, other, rule.view_threshold);
  sums.crowding = add_scaled(sums.crowding, keep(is_close, inverse), other.offset);
  sums.crowd = sums.crowd + keep(is_close && other.is_other, real(1.0));
  sums.headings = add_scaled(sums.headings, keep(seen && is_near, real(1.0)), other.heading);
  sums.pull = add_scaled(sums.pull, keep(seen && !is_near, inverse), other.offset);
  return sums;
}

/// Rotates `direction` by a normally distributed angle (Box and Muller 1958), to a random side.
vec3 with_error(vec3 way, bits id, Constants rule) {
  const BitPair draw = draw_of(rule.beat, id, to_bits(rule.beat.whole));
  const real size = sqrt(max(-2.0 * log(1.0 - to_fraction(draw.first)), 0.0));
  const vec3 angle = at_angle(rule.sigma * size * at_angle(to_fraction(draw.second)).x);
  if (chosen(FLAT)) return turned_flat(way, angle);
  return tilted(way, angle, to_fraction(draw_of(rule.beat, draw.first, draw.second).first));
}

/// Turns as far towards `desired` as the turn rate allows. If that is straight behind, either side
/// will do.
vec3 turned_towards(vec3 heading, vec3 wish, Constants rule) {
  const vec3 aside = across(wish, heading);
  const vec3 either =
      chosen(FLAT) ? vec3(-heading.y, heading.x, 0.0) : level_side(heading, sky_of(3));
  const vec3 side = select(dot(aside, aside) < 1e-10, either, unit(aside));
  const vec3 furthest = add_scaled(rule.most_turn.x * heading, rule.most_turn.y, side);
  // Compare chords, because cosines would lose a small turn to rounding.
  const mask in_reach = length(wish - heading) <= length(furthest - heading);
  return select(in_reach, wish, furthest);
}

vec3 acceleration(Sums sums, Agent self, Constants rule) {
  const vec3 urge =
      select(sums.crowd > 0.0, vec3(0.0) - sums.crowding, unit(sums.headings) + unit(sums.pull));
  const vec3 wish = with_error(select(is_zero(urge), self.heading, unit(urge)), self.id, rule);
  return acceleration_to(rule.speed * turned_towards(self.heading, wish, rule), self, rule.dt);
}
