// Pushes by fractal gradient noise in space and time (Perlin 2002). The noise is an angle, as in
// Robert Hodgin's Cinder tour, or a potential whose curl is taken (Bridson et al. 2007).

const int FLAT_CURL = 1;
const int CURL = 2;
const int VARIANTS = 3;

struct Constants {
  real strength;
  vec3 scale;    // in a wrapping world, each axis holds a whole number of cells
  vec3 period;   // that number; 0 on an axis that does not wrap
  vec3 stretch;  // the scale over its largest component, for the chain rule
  real octaves;
  real growth;   // 1 if it grows with age, else 0
  RngState rng;  // of the noise's own time
};

bool noise_is_solid() { return has_option(CURL); }
#include "core/behaviors/law/gradient_noise.inl"

/// The curl of one octave or, for the angle style, its value in x.
vec3 octave_at(LatticeCell cell, TimeSlice slice, vec3 stretch) {
  if (!has_option(CURL)) {
    const NoiseSample result = sample_face(cell.corner, cell.local_position, cell, slice);
    const vec3 gradient = stretch * result.gradient;
    return has_option(FLAT_CURL) ? vec3(gradient.y, -gradient.x, 0.0)
                                 : vec3(result.value, 0.0, 0.0);
  }
  // Each component of the vector potential is an independent noise field.
  vec3 curl = vec3(0.0);
  vec3 axis = vec3(1.0, 0.0, 0.0);
  bits corner = cell.corner;
  for (int part = 0; part < 3; ++part) {
    curl = curl + cross(stretch * sample_cube(corner, cell, slice).gradient, axis);
    axis = vec3(axis.z, axis.x, axis.y);
    corner = corner + bits(0x165667B1U);
  }
  return curl;
}

vec3 acceleration(Agent self, Constants rule) {
  vec3 position = rule.scale * self.position;
  vec3 period = rule.period;
  bits key = to_bits(rule.rng.first_key) ^ (to_bits(rule.rng.second_key) << 8);
  bits whole = to_bits(rule.rng.whole);
  real fraction = rule.rng.fraction;
  real weight = 0.5;
  vec3 sum = vec3(0.0);
  for (real left = rule.octaves; any(left > 0.0); left = left - 1.0) {
    // The noise is weakest at lattice corners, so each octave is shifted to keep those apart.
    position = position + vec3(0.37, 0.59, has_option(CURL) ? 0.23 : 0.0);
    key = hash32(key + bits(1U));
    sum = add_scaled(
        sum, weight,
        octave_at(cell_at(position, period, key), time_slice_at(whole, fraction), rule.stretch));
    position = 2.0 * position;
    period = 2.0 * period;
    weight = 0.5 * weight;
    whole = whole + whole + to_bits(floor(2.0 * fraction));
    fraction = 2.0 * fraction - floor(2.0 * fraction);
  }
  const mask grows = rule.growth > 0.0 && self.params.lifespan < NO_LIFESPAN;
  const real strength = rule.strength * select(grows, self.age / self.params.lifespan, real(1.0));
  const bool is_angle = !has_option(CURL) && !has_option(FLAT_CURL);
  return strength * (is_angle ? cos_sin_turns(sum.x * (15.0 / 6.283185307179586)) : sum);
}
