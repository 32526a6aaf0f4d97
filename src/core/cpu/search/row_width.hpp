#pragma once

#include "core/cpu/search/row_grid.hpp"
#include "core/model/state/state.hpp"
#include "core/model/step/pair_blocks.hpp"

namespace shoal::core::cpu {

/// Chooses the rows of a cell list at each step.
///
/// A row with few agents fills few SIMD lanes. So the width is doubled for as long as the typical
/// agent's row stays short, which also bounds its candidates. The choice depends on positions and
/// ids alone.
struct RowWidth {
  World world;
  double narrowest = 0;
  double members = 0;  ///< their number, or 0 to keep the narrowest rows

  [[nodiscard]] RowGrid choose_grid(const State& state, const SpeciesMask& is_member) const;
};

}  // namespace shoal::core::cpu
