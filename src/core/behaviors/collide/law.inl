// Keeps bodies apart, by position-based dynamics (Müller et al. 2007) with one Jacobi iteration in
// each step. Each pair is tested where its velocities would take it.

const int VARIED = 1;  // some neighbors have a range of radii
const int VARIANTS = 2;

/// Pairs are tested up to this multiple of the distance at which they touch.
const float LOOK_AHEAD = 1.3F;

struct Constants {
  real scale;  // of the radii: 1 plus the margin
  real dt;
  // The key of the agents' parameters, in halves that floats hold.
  real first_high;
  real first_low;
  real second_high;
  real second_low;
};

struct Pair {
  real radius;  // the neighbor's, or the lowest of its range
  real radius_width;
  real share;     // of the overlap, times the square root of the next
  real contacts;  // how many it counts as; 0 if this pass leaves the pair out
};

struct Sums {
  vec3 impulse;
  vec3 displacement;
  real contacts;
};

Sums no_neighbors() {
  Sums sums;
  sums.impulse = vec3(0.0);
  sums.displacement = vec3(0.0);
  sums.contacts = 0.0;
  return sums;
}

real radius_of(Neighbor other, Pair pair, Constants rule) {
  if (!has_option(VARIED)) return pair.radius;
  BitPair key;
  key.first = (to_bits(rule.first_high) << 16) | to_bits(rule.first_low);
  key.second = (to_bits(rule.second_high) << 16) | to_bits(rule.second_low);
  return fma(to_uniform(size_draw(key, other.id).first), pair.radius_width, pair.radius);
}

Sums add_neighbor(Sums sums, Agent self, Neighbor other, Pair pair, Constants rule) {
  const float PARTING_RATE = 5.0F;  // the most speed that an overlap gives, in reaches per second
  const real reach = rule.scale * (self.params.radius + radius_of(other, pair, rule));
  const real inverse = inversesqrt(other.distance_squared);
  const vec3 normal = inverse * other.offset;
  const real closing = dot(self.velocity - other.velocity, normal);
  const real distance = other.distance_squared * inverse;
  const real overlap = fma(closing, rule.dt, reach - distance);
  const mask touches = other.is_other && overlap > 0.0 && distance < LOOK_AHEAD * reach;
  const real pushed = clamp_between(rule.dt * fma(PARTING_RATE, reach, closing), 0.0, overlap);
  const real weight = zero_unless(touches, -pair.share);
  sums.impulse = add_scaled(sums.impulse, weight * pushed, normal);
  sums.displacement = add_scaled(sums.displacement, weight * (overlap - pushed), normal);
  sums.contacts = sums.contacts + zero_unless(touches, pair.contacts);
  return sums;
}

vec3 acceleration(Sums sums, Agent self, Constants rule) { return vec3(0.0); }

Guidance guidance(Sums sums, Agent self, Constants rule) {
  Guidance result = no_guidance();
  result.impulse = (1.0 / rule.dt) * sums.impulse;
  result.displacement = sums.displacement;
  result.contacts = sums.contacts;
  return result;
}
