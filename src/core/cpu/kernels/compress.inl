// Compresses a mask into a list of lane indices. Compiled once per instruction set.

/// For each mask of up to eight lanes, the lanes that are set.
alignas(32) inline constexpr auto kSetLanes = [] {
  std::array<std::array<std::uint32_t, 8>, 256> table{};
  for (std::size_t lanes = 0; lanes < table.size(); ++lanes) {
    std::size_t count = 0;
    for (std::uint32_t lane = 0; lane < 8; ++lane) {
      if (((lanes >> lane) & 1U) != 0) table[lanes][count++] = lane;
    }
  }
  return table;
}();

/// The indices of the lanes whose bits are set, in the first lanes.
HWY_INLINE bits indices_of(std::uint32_t lanes) {
#if HWY_TARGET == HWY_AVX3
  return hn::Compress(hn::Iota(Words(), 0), hn::RebindMask(Words(), lanes_of(lanes).v));
#else
  return load(kSetLanes[lanes].data());  // Compress is far slower here
#endif
}
