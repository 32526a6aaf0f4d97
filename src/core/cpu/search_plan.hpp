#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "core/cpu/search/cell_list.hpp"
#include "core/cpu/species_table.hpp"
#include "core/model/step/step_input.hpp"

namespace shoal::core::cpu {

/// One application of a law to some species. A behavior is one pass unless its radii differ widely.
struct Pass {
  std::size_t behavior_index = 0;  ///< into StepInput::behaviors
  SpeciesTable is_actor;           ///< one row: 1 for the species that this pass moves
  VectorColumn rays;               ///< the directions of a raycast law
  SpeciesMask actors;              ///< these two are empty unless it sums a long-range law
  SpeciesMask sources;

  // Neighbor searches only.
  /// No pair further apart than this contributes. It is slightly more than the law's radius, so
  /// that rounding cannot make the result depend on which candidates the search returns.
  float search_radius = 0;    ///< 0 if there is no search
  std::size_t knn_count = 0;  ///< k nearest neighbors, or 0 for all within the radius
  float radius_squared = 0;   ///< the cutoff of a k-nearest search
  /// These two index Plan::trees in a k-nearest search, else Plan::cell_lists.
  std::size_t actor_index = 0;
  std::size_t neighbor_index = 0;
  std::size_t pair_fields = 0;
  SpeciesTable pairs;  ///< row: neighbor species · pair_fields + field; column: actor species
  /// Whether each pair is evaluated once, for both of its agents.
  bool is_half_shell = false;
  SpeciesTable reverse_pairs;  ///< for that: `pairs` with the roles of the species swapped
};

struct CellListPlan {
  SpeciesMask members;
  double row_width = 0;
  /// Whether its rows may be wider where agents are sparse. That would spread a vector of actors
  /// over many rows of another list.
  bool may_widen = true;
};

/// The passes and search structures of a step. They depend only on the active behaviors and the
/// species counts, never on the machine, because the row width sets the order of summation.
struct Plan {
  std::vector<CellListPlan> cell_lists;  ///< the costliest first
  std::vector<SpeciesMask> trees;        ///< the largest first
  bool sorts_for_tree = false;  ///< whether trees[0], and not cell_lists[0], sorts the state
  std::vector<Pass> passes;     ///< in the order of the behaviors
};

Plan make_plan(const World& world, std::span<const ActiveBehavior> active_behaviors,
               const SpeciesCounts& species_counts);

}  // namespace shoal::core::cpu
