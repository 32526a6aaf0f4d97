// Hilbert indices, as three words with the least significant in x. In 2D, z is 0.

/// The bits in each word of an index, and also the bits per axis over all its words.
const uint HILBERT_BITS = 30;

/// After Skilling (2004).
uvec3 hilbert_index(uvec3 x) {
  for (uint bit = 1u << (HILBERT_BITS - 1); bit > 1; bit >>= 1) {
    for (int axis = 0; axis < DIMENSIONS; ++axis) {
      const bool is_set = (x[axis] & bit) != 0;
      const uint swapped = is_set ? 0 : (x.x ^ x[axis]) & (bit - 1);
      x.x ^= is_set ? bit - 1 : swapped;
      x[axis] ^= swapped;
    }
  }
  x.y ^= x.x;
  x.z ^= x.y;
  uint parity = x[DIMENSIONS - 1] >> 1;
  for (uint shift = 1; shift < 32; shift *= 2) parity ^= parity >> shift;
  x ^= parity;

  const uint bits_per_word = HILBERT_BITS / DIMENSIONS;
  uvec3 index = uvec3(0);
  for (int part = 0; part < DIMENSIONS; ++part) {
    for (uint bit = (part + 1) * bits_per_word; bit-- > part * bits_per_word;) {
      for (int axis = 0; axis < DIMENSIONS; ++axis) index[part] = 2 * index[part] + ((x[axis] >> bit) & 1);
    }
  }
  return index;
}

/// The cell of a position within these bounds. It measures from the point of the bounds nearest the
/// origin. From the corner, one distant outlier would round away the order of the rest.
uvec3 hilbert_cell(vec3 position, vec3 low, vec3 high) {
  const vec3 size = high - low;
  const float scale = float(1 << HILBERT_BITS) / max(max(size.x, size.y), max(size.z, 1e-20));
  const vec3 origin = clamp(vec3(0.0), low, high);
  const ivec3 cell = ivec3(scale * (position - origin)) + ivec3(scale * (origin - low));
  return uvec3(clamp(cell, 0, (1 << HILBERT_BITS) - 1));
}

bool is_before(uvec3 a, uvec3 b) { return a.z != b.z ? a.z < b.z : (a.y != b.y ? a.y < b.y : a.x < b.x); }

/// How far along the curve `to` lies after `from`.
float curve_distance(uvec3 from, uvec3 to) {
  ivec3 words = ivec3(to - from);
  words.y += words.x >> HILBERT_BITS;
  words.z += words.y >> HILBERT_BITS;
  const float base = float(1 << HILBERT_BITS);
  words.xy &= (1 << HILBERT_BITS) - 1;
  return (float(words.z) * base + float(words.y)) * base + float(words.x);
}
