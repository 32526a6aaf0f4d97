#pragma once

#include <optional>
#include <span>
#include <vector>

#include "gpu/backend/laws.hpp"
#include "gpu/backend/layout.hpp"
#include "core/model/blocks.hpp"

namespace shoal::core::vulkan {

struct IndexPlan {
  SpeciesSet members;
  std::optional<double> cell_width;  ///< none for a tree
  std::size_t members_table = 0;
};

enum class Method { kAlone, kGrid, kNearest, kField, kSight };

/// One run of a law over some species. A behavior is one pass, unless its radii differ widely.
struct Pass {
  std::size_t act = 0;  ///< its place in the cue
  const Behavior* behavior = nullptr;
  CompiledLaw law;
  Method method = Method::kAlone;
  PairBlock block;
  word neighbors = 0;  ///< how many of the nearest it takes
  word points = 0;
  std::size_t others = 0;            ///< the index that it searches
  std::optional<std::size_t> order;  ///< and one that has all its actors
  std::size_t actors_table = 0;
  std::size_t pairs_table = 0;
  std::size_t points_table = 0;

  /// A little more than the radius, so that rounding in a search leaves out no neighbor.
  [[nodiscard]] double reach() const { return std::max(block.radius, kPositive.low) * (1 + 1e-4); }
};

/// The passes of a step. They follow from the model and the acts alone. The count of the living is
/// known only from time to time, and must not decide the order of a sum.
struct Plan {
  Plan(const Model& model, std::span<const Act> acts);

  std::vector<IndexPlan> indexes;
  std::vector<Pass> passes;  ///< in the order of the behaviors
  /// What the kernels look up. The members named `table` are offsets into this, in bytes.
  std::vector<word> tables;
  bool has_heading_rules = false;
  bool has_deaths = false;
};

}  // namespace shoal::core::vulkan
