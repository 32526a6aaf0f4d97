// Counter-based random numbers, in the subset common to C++ and GLSL: Threefry-2x32 with 13 rounds
// (Salmon, Moraes, Dror and Shaw 2011). It needs no multiplication, so it suits SIMD.

struct BitPair {
  bits first;
  bits second;
};

BitPair threefry_round(BitPair x, int rotation) {
  x.first = x.first + x.second;
  x.second = ((x.second << rotation) | (x.second >> (32 - rotation))) ^ x.first;
  return x;
}

BitPair threefry_inject(BitPair x, bits first, bits second) {
  x.first = x.first + first;
  x.second = x.second + second;
  return x;
}

/// 64 random bits that depend only on the key, the agent's id and a counter.
BitPair random_bits(BitPair key, bits id, bits counter) {
  const bits parity = key.first ^ key.second ^ bits(0x1BD11BDAU);
  BitPair x = threefry_inject(key, id, counter);
  x = threefry_round(threefry_round(threefry_round(threefry_round(x, 13), 15), 26), 6);
  x = threefry_inject(x, key.second, parity + bits(1U));
  x = threefry_round(threefry_round(threefry_round(threefry_round(x, 17), 29), 16), 24);
  x = threefry_inject(x, parity, key.first + bits(2U));
  x = threefry_round(threefry_round(threefry_round(threefry_round(x, 13), 15), 26), 6);
  x = threefry_inject(x, key.first, key.second + bits(3U));
  return threefry_round(x, 17);
}

/// Uniform in [0, 1). It uses 24 bits, so that float and double give the same number.
real to_uniform(bits x) { return to_real(x >> 8) * (1.0 / 16777216.0); }
