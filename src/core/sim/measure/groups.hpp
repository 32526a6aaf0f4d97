#pragma once

#include <cstddef>
#include <vector>

#include "core/model/model.hpp"
#include "shoal/vec3.hpp"

namespace shoal::core {

struct Groups {
  std::size_t count = 0;      ///< an isolated point counts as a group
  std::vector<Vec3> largest;  ///< in one piece, even across periodic boundaries
};

/// Single-linkage clustering, by union-find: two points are in the same group if a chain of points
/// joins them, each closer than `link` to the next.
Groups find_groups(std::vector<Vec3> points, double link, const World& world);

}  // namespace shoal::core
