// Pushes by fractal gradient noise in space and time (Perlin 2002). The noise is an angle, as in
// Robert Hodgin's Cinder tour, or a potential whose curl is taken (Bridson et al. 2007).

const int FLAT_CURL = 1;
const int CURL = 2;
const int VARIANTS = 3;

struct Constants {
  real strength;
  real scale;
  real octaves;
  real growth;  // 1 if it grows with age, else 0
  Beat beat;    // of the noise's own time
};

/// The noise's value and gradient at a point.
struct Wave {
  real height;
  vec3 slope;
};

/// A time between two layers of the lattice.
struct Moment {
  bits before;  // each layer's term in a corner's hash input
  bits after;
  real fraction;
  real weight;  // of the later layer
};

/// A position within a cell of the lattice.
struct Cell {
  bits corner;  // the hash input of its lowest corner
  vec3 within;
  vec3 weight;  // of the higher side, on each axis
  vec3 rise;    // on each axis
};

// A step along each axis adds one of these to a corner's hash input.
bits step_x() { return bits(0x9E3779B1U); }
bits step_y() { return bits(0x85EBCA77U); }
bits step_z() { return bits(0xC2B2AE3DU); }
bits step_time() { return bits(0x27D4EB2FU); }

/// Hashes a corner to four gradient bytes. Threefry would dominate the law's cost.
bits scramble(bits x) {
  x = (x ^ (x >> 16)) * bits(0x7FEB352DU);
  x = (x ^ (x >> 15)) * bits(0x846CA68BU);
  return x ^ (x >> 16);
}

/// Uniform from -√2 to √2, to match the variance of a component of Perlin's gradients.
real part_of(bits draw, int shift) {
  return fma(to_real((draw >> shift) & bits(255U)), 1.41421356 / 127.5, -1.41421356);
}

real blended_part(bits before, bits after, int shift, Moment now) {
  return fma(now.weight, part_of(after, shift) - part_of(before, shift), part_of(before, shift));
}

/// One spatial corner's contribution, blended between the two time layers.
Wave corner_wave(bits corner, vec3 offset, Moment now) {
  const bits before = scramble(corner + now.before);
  const bits after = scramble(corner + now.after);
  const real from = part_of(before, 24) * now.fraction;
  const real to = part_of(after, 24) * (now.fraction - 1.0);
  Wave wave;
  wave.slope = vec3(blended_part(before, after, 0, now), blended_part(before, after, 8, now),
                    chosen(CURL) ? blended_part(before, after, 16, now) : real(0.0));
  wave.height = add_dot(fma(now.weight, to - from, from), wave.slope, offset);
  return wave;
}

Wave blend(Wave low, Wave high, real weight, vec3 rise) {
  Wave wave;
  wave.height = fma(weight, high.height - low.height, low.height);
  wave.slope = add_scaled(add_scaled(low.slope, weight, high.slope - low.slope),
                          high.height - low.height, rise);
  return wave;
}

Wave edge_wave(bits corner, vec3 offset, Cell cell, Moment now) {
  return blend(corner_wave(corner, offset, now),
               corner_wave(corner + step_x(), offset - vec3(1.0, 0.0, 0.0), now), cell.weight.x,
               vec3(cell.rise.x, 0.0, 0.0));
}

Wave face_wave(bits corner, vec3 offset, Cell cell, Moment now) {
  return blend(edge_wave(corner, offset, cell, now),
               edge_wave(corner + step_y(), offset - vec3(0.0, 1.0, 0.0), cell, now), cell.weight.y,
               vec3(0.0, cell.rise.y, 0.0));
}

Wave cube_wave(bits corner, Cell cell, Moment now) {
  return blend(face_wave(corner, cell.within, cell, now),
               face_wave(corner + step_z(), cell.within - vec3(0.0, 0.0, 1.0), cell, now),
               cell.weight.z, vec3(0.0, 0.0, cell.rise.z));
}

/// Clamps to ±2^23, beyond which a float has no fractional part.
bits number_of(real whole) {
  return to_bits(clamp_between(whole, -8388608.0, 8388607.0) + 8388608.0);
}

Cell cell_at(vec3 place, bits key) {
  const vec3 low = vec3(floor(place.x), floor(place.y), floor(place.z));
  Cell cell;
  cell.corner = key + number_of(low.x) * step_x() + number_of(low.y) * step_y();
  if (chosen(CURL)) cell.corner = cell.corner + number_of(low.z) * step_z();
  cell.within = place - low;
  cell.weight =
      vec3(quintic_ease(cell.within.x), quintic_ease(cell.within.y), quintic_ease(cell.within.z));
  const vec3 bump = cell.within * (vec3(1.0) - cell.within);
  cell.rise = 30.0 * (bump * bump);
  return cell;
}

Moment moment_at(bits whole, real fraction) {
  Moment now;
  now.before = (whole & bits(0x7FFFFFU)) * step_time();
  now.after = ((whole + bits(1U)) & bits(0x7FFFFFU)) * step_time();
  now.fraction = fraction;
  now.weight = quintic_ease(fraction);
  return now;
}

/// The curl of one octave or, for the angle style, its value in x.
vec3 octave_at(Cell cell, Moment now) {
  if (!chosen(CURL)) {
    const Wave wave = face_wave(cell.corner, cell.within, cell, now);
    return chosen(FLAT_CURL) ? vec3(wave.slope.y, -wave.slope.x, 0.0) : vec3(wave.height, 0.0, 0.0);
  }
  // Each component of the vector potential is an independent noise field.
  vec3 curl = vec3(0.0);
  vec3 axis = vec3(1.0, 0.0, 0.0);
  bits corner = cell.corner;
  for (int part = 0; part < 3; ++part) {
    curl = curl + cross(cube_wave(corner, cell, now).slope, axis);
    axis = vec3(axis.z, axis.x, axis.y);
    corner = corner + bits(0x165667B1U);
  }
  return curl;
}

vec3 acceleration(Agent self, Constants rule) {
  vec3 place = rule.scale * self.position;
  bits key = to_bits(rule.beat.first_key) ^ (to_bits(rule.beat.second_key) << 8);
  bits whole = to_bits(rule.beat.whole);
  real fraction = rule.beat.fraction;
  real weight = 0.5;
  vec3 sum = vec3(0.0);
  for (real left = rule.octaves; any(left > 0.0); left = left - 1.0) {
    // The noise is weakest at lattice corners, so each octave is shifted to keep those apart.
    place = place + vec3(0.37, 0.59, chosen(CURL) ? 0.23 : 0.0);
    key = scramble(key + bits(1U));
    sum = add_scaled(sum, weight, octave_at(cell_at(place, key), moment_at(whole, fraction)));
    place = 2.0 * place;
    weight = 0.5 * weight;
    whole = whole + whole + to_bits(floor(2.0 * fraction));
    fraction = 2.0 * fraction - floor(2.0 * fraction);
  }
  const mask grows = rule.growth > 0.0 && self.traits.lifespan < NO_LIFESPAN;
  const real strength = rule.strength * select(grows, self.age / self.traits.lifespan, real(1.0));
  const bool is_angle = !chosen(CURL) && !chosen(FLAT_CURL);
  return strength * (is_angle ? at_angle(sum.x * (15.0 / 6.283185307179586)) : sum);
}
