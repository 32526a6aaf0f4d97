#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/cpu/search/index.hpp"
#include "core/cpu/species_table.hpp"
#include "core/model/state/cue.hpp"

namespace shoal::core::cpu {

/// One run of a law over some species. A behavior is one pass, unless its radii differ widely.
struct Pass {
  std::size_t act = 0;  ///< its place in the cue
  SpeciesTable acts;    ///< one row: 1 for the species that this pass moves
  Vectors rays;         ///< of a law of sight
  SpeciesSet actors;    ///< these two are empty unless it sums a far field
  SpeciesSet sources;

  // Searches only.
  /// No pair further apart than this adds anything. It is a little more than the radius, so that
  /// rounding cannot make the result depend on which pairs the search offers.
  float reach = 0;            ///< 0 if it is no search
  std::size_t neighbors = 0;  ///< how many of the nearest it takes, or 0 for all within reach
  float radius_squared = 0;   ///< that the nearest are within
  std::size_t actor_index =
      0;  ///< among the plan's trees if it takes the nearest, else its indexes
  std::size_t neighbor_index = 0;
  std::size_t pair_fields = 0;
  SpeciesTable pairs;  ///< row (neighbor's species · pair_fields + field), by the actor's species
};

struct IndexPlan {
  SpeciesSet members;
  double row_width = 0;
};

/// The searches of a step. They follow from its acts and the census alone, never from the
/// machine, because the width of the rows sets the order in which neighbors are summed.
struct Plan {
  std::vector<IndexPlan> indexes;  ///< the costliest first
  std::vector<SpeciesSet> trees;   ///< the largest first
  bool sorts_for_tree = false;     ///< the state is sorted for the first tree, else the first index
  std::vector<Pass> passes;        ///< in the order of the behaviors
};

Plan make_plan(const World& world, std::span<const Act> acts, const Census& census);

}  // namespace shoal::core::cpu
