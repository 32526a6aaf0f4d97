#include "core/cpu/search/row_width.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

namespace shoal::core::cpu {
namespace {

/// The most agents that widening may put in the typical agent's row.
constexpr double kMaxRowLength = 48;
/// Row numbers lie within ±2^22.
constexpr int kMaxDoublings = 23;

/// Scrambles an id, so that a sample does not follow the pattern in which agents were placed.
std::uint32_t scrambled(std::uint32_t id) {
  id *= 0x9E3779B9U;
  return (id ^ (id >> 15U)) * 0x85EBCA6BU;
}

/// A row's Morton code. Rows that merge after k doublings differ only in the low 2k bits.
std::uint64_t morton_code(Row row) {
  const auto spread = [](std::int32_t number) {
    std::uint64_t bits = static_cast<std::uint32_t>(number + (1 << kMaxDoublings));
    bits = (bits | bits << 16U) & 0x0000FFFF0000FFFFU;
    bits = (bits | bits << 8U) & 0x00FF00FF00FF00FFU;
    bits = (bits | bits << 4U) & 0x0F0F0F0F0F0F0F0FU;
    bits = (bits | bits << 2U) & 0x3333333333333333U;
    return (bits | bits << 1U) & 0x5555555555555555U;
  };
  return spread(row.z) << 1U | spread(row.y);
}

/// The sorted Morton codes of the rows of about this fraction of the members.
std::vector<std::uint64_t> sample_rows(const State& state, const SpeciesMask& is_member,
                                       const RowGrid& grid, double fraction) {
  const auto highest = static_cast<std::uint32_t>(fraction * UINT32_MAX);
  const Column<float>& z = state.position[state.dimensions - 1];  // in 2D, any z is row 0
  const std::uint32_t* ids = state.id.data();
  std::vector<std::uint64_t> codes;
  for (std::size_t i = 0, size = state.size(); i < size; ++i) {
    if (scrambled(ids[i]) <= highest && is_member[state.species[i]] != 0)
      codes.push_back(morton_code(grid(state.position[1][i], z[i])));
  }
  std::ranges::sort(codes);
  return codes;
}

/// The fraction of the sample's pairs that share a row after this many doublings.
double shared_fraction(const std::vector<std::uint64_t>& codes, int doublings) {
  std::size_t pairs = 0;
  std::size_t run = 0;
  for (std::size_t k = 1; k < codes.size(); ++k) {
    run = (codes[k] ^ codes[k - 1]) >> (2 * doublings) == 0 ? run + 1 : 0;
    pairs += run;
  }
  return 2 * static_cast<double>(pairs) / static_cast<double>(codes.size() * (codes.size() - 1));
}

}  // namespace

RowGrid RowWidth::choose_grid(const State& state, const SpeciesMask& is_member) const {
  const RowGrid grid(world, narrowest);
  double doubled_rows = 1;
  for (int axis = 1; axis < world.dimensions; ++axis)
    doubled_rows *= std::ceil(world.size[axis] / (2 * narrowest));
  const bool is_dense = world.boundary != Boundary::kOpen && members > kMaxRowLength * doubled_rows;
  if (members == 0 || is_dense) return grid;

  // This many hold about 200 pairs that share a row, when rows have the greatest length.
  const std::vector<std::uint64_t> codes =
      sample_rows(state, is_member, grid, std::min(3 / std::sqrt(members), 1.0));
  if (codes.size() < 2) return grid;
  // Beyond this, the whole sample lies in a few rows.
  const int most = std::min(kMaxDoublings,
                            static_cast<int>(std::bit_width(codes.front() ^ codes.back()) + 1) / 2);
  int doublings = 0;
  while (doublings < most && members * shared_fraction(codes, doublings + 1) <= kMaxRowLength)
    ++doublings;
  return {world, std::ldexp(narrowest, doublings)};
}

}  // namespace shoal::core::cpu
