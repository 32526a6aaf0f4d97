#include "core/model/state/state_validation.hpp"

#include <algorithm>
#include <cfloat>

namespace shoal::core {
namespace {

bool has_distinct_ids(const Column<std::uint32_t>& ids) {
  if (ids.empty()) return true;
  const auto [lowest, highest] = std::ranges::minmax(ids);
  if ((highest - lowest) / 64 > ids.size()) {
    std::vector<std::uint32_t> sorted(ids.begin(), ids.end());
    std::ranges::sort(sorted);
    return std::ranges::adjacent_find(sorted) == sorted.end();
  }
  std::vector<bool> is_seen(std::size_t{highest - lowest} + 1);
  for (const std::uint32_t id : ids) {
    if (is_seen[id - lowest]) return false;
    is_seen[id - lowest] = true;
  }
  return true;
}

/// False for NaN. It goes block by block, so that it is vectorized.
bool is_within(const Column<float>& column, float limit) {
  constexpr std::size_t kBlock = 16;
  const float* values = column.data();
  const std::size_t whole = column.size() / kBlock * kBlock;
  std::array<std::uint32_t, kBlock> beyond{};
  for (std::size_t first = 0; first < whole; first += kBlock) {
    for (std::size_t k = 0; k < kBlock; ++k)
      beyond[k] |= std::abs(values[first + k]) <= limit ? 0 : 1;
  }
  return std::ranges::max(beyond) == 0 &&
         std::all_of(values + whole, values + column.size(),
                     [&](float x) { return std::abs(x) <= limit; });
}

}  // namespace

bool is_valid_state(const State& state, std::size_t agents, const Model& model) {
  bool is_valid = state.id.size() == agents && state.species.size() == agents &&
                  state.position[0].size() == agents && state.velocity[0].size() == agents &&
                  state.next_id <= std::uint64_t{UINT32_MAX} + 1 &&
                  std::abs(static_cast<double>(state.step)) < 0x1p62;
  bool has_column = false;
  for_each_array(
      [&]<class T>(const ArrayInfo& info, const Column<T>& array) {
        if (info.component == 0) has_column = !array.empty();
        is_valid = is_valid &&
                   array.size() == (has_column && info.is_used_in(state.dimensions) ? agents : 0);
        if constexpr (std::is_same_v<T, float>)
          is_valid = is_valid && is_within(array, info.column.attribute < 0 ? 1e16F : FLT_MAX);
      },
      state);
  return is_valid && has_distinct_ids(state.id) &&
         std::ranges::all_of(state.species, [&](SpeciesId s) { return s < model.species.size(); });
}

}  // namespace shoal::core
