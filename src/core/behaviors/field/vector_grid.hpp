#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/geometry/transform.hpp"
#include "shoal/vec3.hpp"

namespace shoal::core {

/// A vector at the center of each cell of a box, in the units and axes of its file.
struct VectorGrid {
  /// A float numbers this many cells exactly.
  static constexpr std::size_t kMaxCells = std::size_t{1} << 24U;

  int dimensions = 3;  ///< with 2 it has one layer, and no z components
  std::array<std::size_t, 3> cells{};
  std::optional<Aabb> bounds;  ///< if its file gives them
  std::vector<Vec3> vectors;   ///< x runs fastest
};

}  // namespace shoal::core
