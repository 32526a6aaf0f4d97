#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/model/step/pair_blocks.hpp"
#include "gpu/backend/compiled_law.hpp"
#include "gpu/backend/kernel_args.hpp"

namespace shoal::gpu::backend {

/// Describes one SpatialIndex to build in each step.
struct IndexPlan {
  SpeciesMask members;
  std::optional<double> cell_width;  ///< none for a tree
  std::size_t members_table = 0;
};

enum class Method { kUnary, kGrid, kKnn, kLongRange, kRaycast };

/// One application of a law to some species. A behavior is one pass unless its radii differ widely.
struct Pass {
  std::size_t behavior_index = 0;  ///< into StepInput::behaviors
  const Behavior* behavior = nullptr;
  CompiledLaw law;
  std::optional<CompiledLaw> code;  ///< the behavior's program, in the first of its passes
  Method method = Method::kUnary;
  PairBlock block;
  word knn_count = 0;
  word points = 0;
  std::size_t neighbor_index = 0;          ///< the spatial index that it searches
  std::optional<std::size_t> actor_index;  ///< one that contains all its actors, to order them
  std::size_t actors_table = 0;
  std::size_t pairs_table = 0;
  std::size_t points_table = 0;
  std::size_t obstacles_table = 0;
  word obstacles = 0;
  word guides = 0;

  /// Slightly more than the law's radius, so that rounding in a search loses no neighbor.
  [[nodiscard]] double search_radius() const {
    return std::max(block.radius, kPositive.low) * (1 + 1e-4);
  }
};

/// The passes of a step. They depend only on the model and the active behaviors: the host learns
/// the agent count only occasionally, so it must not affect the order of summation.
struct Plan {
  Plan(const Model& model, std::span<const ActiveBehavior> active_behaviors);

  std::vector<IndexPlan> indexes;
  std::size_t largest_index = 0;  ///< the one whose order the next state takes
  std::vector<Pass> passes;       ///< in the order of the behaviors
  /// Lookup tables for the kernels. Members named `*_table` are byte offsets into this.
  std::vector<word> tables;
  bool has_heading_rules = false;
  bool has_deaths = false;
  bool has_parents = false;
  bool has_weights = false;
  bool changes_species = false;
  bool changes_attributes = false;
  std::size_t temporaries = 0;
};

}  // namespace shoal::gpu::backend
