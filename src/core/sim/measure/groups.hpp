#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/sim/measure/point_tree.hpp"

namespace shoal::core {

struct Groups {
  std::size_t count = 0;             ///< an isolated point counts as a group
  std::vector<Vec3> largest;         ///< in one piece, even across periodic boundaries
  std::uint64_t pairs_examined = 0;  ///< of points and of boxes
};

/// Single-linkage clustering, by union-find: two points are in the same group if a chain of points
/// joins them, each closer than `link` to the next.
Groups find_groups(const PointTree& points, double link, const World& world);

}  // namespace shoal::core
