#pragma once

#include <cstddef>
#include <vector>

#include "core/model/model.hpp"
#include "shoal/vec3.hpp"

namespace shoal::core {

struct Groups {
  std::size_t count = 0;  ///< a point on its own is one too
  std::vector<Vec3> largest;
};

/// Two points are of one group if a chain of points joins them, each nearer than `link` to the
/// next.
Groups find_groups(std::vector<Vec3> points, double link, const World& world);

}  // namespace shoal::core
