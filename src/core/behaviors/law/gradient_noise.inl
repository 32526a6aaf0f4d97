// Gradient noise in space and time (Perlin 2002). First define `bool noise_is_solid()`, which says
// whether it varies along z.

/// The noise's value and gradient at a point.
struct NoiseSample {
  real value;
  vec3 gradient;
};

/// A time between two layers of the lattice.
struct TimeSlice {
  bits before;  // each layer's term in a corner's hash input
  bits after;
  real fraction;
  real weight;  // of the later layer
};

/// A position within a cell of the lattice.
struct LatticeCell {
  bits corner;  // the hash input of its lowest corner
  bits next_x;  // what the next corner along each axis adds to that
  bits next_y;
  bits next_z;
  vec3 local_position;
  vec3 weight;             // of the higher side, on each axis
  vec3 weight_derivative;  // on each axis
};

// A step along each axis adds one of these to a corner's hash input.
bits step_x() { return bits(0x9E3779B1U); }
bits step_y() { return bits(0x85EBCA77U); }
bits step_z() { return bits(0xC2B2AE3DU); }
bits step_time() { return bits(0x27D4EB2FU); }

/// Hashes a corner to four gradient bytes. Threefry would dominate the law's cost.
bits hash32(bits x) {
  x = (x ^ (x >> 16)) * bits(0x7FEB352DU);
  x = (x ^ (x >> 15)) * bits(0x846CA68BU);
  return x ^ (x >> 16);
}

/// Uniform from -√2 to √2, to match the variance of a component of Perlin's gradients.
real gradient_component(bits draw, int shift) {
  return fma(to_real((draw >> shift) & bits(255U)), 1.41421356 / 127.5, -1.41421356);
}

real blended_component(bits before, bits after, int shift, TimeSlice slice) {
  return fma(slice.weight, gradient_component(after, shift) - gradient_component(before, shift),
             gradient_component(before, shift));
}

/// One spatial corner's contribution, blended between the two time layers.
NoiseSample sample_corner(bits corner, vec3 offset, TimeSlice slice) {
  const bits before = hash32(corner + slice.before);
  const bits after = hash32(corner + slice.after);
  const real from = gradient_component(before, 24) * slice.fraction;
  const real to = gradient_component(after, 24) * (slice.fraction - 1.0);
  NoiseSample result;
  result.gradient =
      vec3(blended_component(before, after, 0, slice), blended_component(before, after, 8, slice),
           noise_is_solid() ? blended_component(before, after, 16, slice) : real(0.0));
  result.value = add_dot(fma(slice.weight, to - from, from), result.gradient, offset);
  return result;
}

NoiseSample blend(NoiseSample low, NoiseSample high, real weight, vec3 weight_derivative) {
  NoiseSample result;
  result.value = fma(weight, high.value - low.value, low.value);
  result.gradient = add_scaled(add_scaled(low.gradient, weight, high.gradient - low.gradient),
                               high.value - low.value, weight_derivative);
  return result;
}

NoiseSample sample_edge(bits corner, vec3 offset, LatticeCell cell, TimeSlice slice) {
  return blend(sample_corner(corner, offset, slice),
               sample_corner(corner + cell.next_x, offset - vec3(1.0, 0.0, 0.0), slice),
               cell.weight.x, vec3(cell.weight_derivative.x, 0.0, 0.0));
}

NoiseSample sample_face(bits corner, vec3 offset, LatticeCell cell, TimeSlice slice) {
  return blend(sample_edge(corner, offset, cell, slice),
               sample_edge(corner + cell.next_y, offset - vec3(0.0, 1.0, 0.0), cell, slice),
               cell.weight.y, vec3(0.0, cell.weight_derivative.y, 0.0));
}

NoiseSample sample_cube(bits corner, LatticeCell cell, TimeSlice slice) {
  return blend(
      sample_face(corner, cell.local_position, cell, slice),
      sample_face(corner + cell.next_z, cell.local_position - vec3(0.0, 0.0, 1.0), cell, slice),
      cell.weight.z, vec3(0.0, 0.0, cell.weight_derivative.z));
}

/// Clamps to ±2^23, beyond which a float has no fractional part.
bits lattice_index(real whole) {
  return to_bits(clamp_between(whole, -8388608.0, 8388607.0) + 8388608.0);
}

/// The same on a lattice that repeats after `period` cells, unless that is 0.
bits periodic_index(real whole, real period) {
  return lattice_index(fma(-floor((whole + 0.5) / max(period, 1.0)), period, whole));
}

LatticeCell cell_at(vec3 position, vec3 period, bits key) {
  const vec3 low = vec3(floor(position.x), floor(position.y), floor(position.z));
  LatticeCell cell;
  cell.next_x = step_x();
  cell.next_y = step_y();
  cell.next_z = step_z();
  bits x = lattice_index(low.x);
  bits y = lattice_index(low.y);
  bits z = lattice_index(low.z);
  if (any(period.x > 0.0)) {
    x = periodic_index(low.x, period.x);
    y = periodic_index(low.y, period.y);
    z = periodic_index(low.z, period.z);
    cell.next_x = (periodic_index(low.x + 1.0, period.x) - x) * step_x();
    cell.next_y = (periodic_index(low.y + 1.0, period.y) - y) * step_y();
    cell.next_z = (periodic_index(low.z + 1.0, period.z) - z) * step_z();
  }
  cell.corner = key + x * step_x() + y * step_y();
  if (noise_is_solid()) cell.corner = cell.corner + z * step_z();
  cell.local_position = position - low;
  cell.weight = vec3(quintic_ease(cell.local_position.x), quintic_ease(cell.local_position.y),
                     quintic_ease(cell.local_position.z));
  const vec3 bump = cell.local_position * (vec3(1.0) - cell.local_position);
  cell.weight_derivative = 30.0 * (bump * bump);
  return cell;
}

TimeSlice time_slice_at(bits whole, real fraction) {
  TimeSlice slice;
  slice.before = (whole & bits(0x7FFFFFU)) * step_time();
  slice.after = ((whole + bits(1U)) & bits(0x7FFFFFU)) * step_time();
  slice.fraction = fraction;
  slice.weight = quintic_ease(fraction);
  return slice;
}
