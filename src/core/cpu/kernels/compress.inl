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

/// Appends `first` plus the index of each set lane. May overwrite up to one vector past the end.
HWY_INLINE std::uint32_t* append_lanes(mask selected, bits first, std::uint32_t* out) {
  const std::size_t lanes = lane_bits(selected);
#if HWY_TARGET == HWY_AVX3
  store(bits(hn::Compress(hn::Iota(Words(), 0), hn::RebindMask(Words(), selected.v))) + first, out);
#else
  store(load(kSetLanes[lanes].data()) + first, out);  // Compress is far slower here
#endif
  return out + std::popcount(lanes);
}
