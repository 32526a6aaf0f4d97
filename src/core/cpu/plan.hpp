#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/cpu/search/index.hpp"
#include "core/cpu/species_table.hpp"
#include "core/model/state/cue.hpp"

namespace shoal::core::cpu {

/// One application of a law to some species. A behavior is one pass unless its radii differ widely.
struct Pass {
  std::size_t act = 0;  ///< into StepInput::behaviors
  SpeciesTable acts;    ///< one row: 1 for the species that this pass moves
  Vectors rays;         ///< the directions of a raycast law
  SpeciesSet actors;    ///< these two are empty unless it sums a long-range law
  SpeciesSet sources;

  // Neighbor searches only.
  /// No pair further apart than this contributes. It is slightly more than the law's radius, so
  /// that rounding cannot make the result depend on which candidates the search returns.
  float reach = 0;            ///< 0 if there is no search
  std::size_t neighbors = 0;  ///< k nearest neighbors, or 0 for all within the radius
  float radius_squared = 0;   ///< the cutoff of a k-nearest search
  /// These two index Plan::trees in a k-nearest search, else Plan::cell_lists.
  std::size_t actor_index = 0;
  std::size_t neighbor_index = 0;
  std::size_t pair_fields = 0;
  SpeciesTable pairs;  ///< row: neighbor species · pair_fields + field; column: actor species
};

struct IndexPlan {
  SpeciesSet members;
  double row_width = 0;
};

/// The passes and search structures of a step. They depend only on the active behaviors and the
/// species counts, never on the machine, because the row width sets the order of summation.
struct Plan {
  std::vector<IndexPlan> indexes;  ///< the costliest first
  std::vector<SpeciesSet> trees;   ///< the largest first
  bool sorts_for_tree = false;     ///< whether trees[0], and not cell_lists[0], sorts the state
  std::vector<Pass> passes;        ///< in the order of the behaviors
};

Plan make_plan(const World& world, std::span<const Act> acts, const Census& census);

}  // namespace shoal::core::cpu
