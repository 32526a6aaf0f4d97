#pragma once

#include <span>
#include <vector>

#include "core/base/thread_pool.hpp"
#include "core/geometry/collision_types.hpp"

namespace shoal::core {

/// A coarse, conservative distance field over a mesh's bounds. query/collision_types.inl describes
/// the cells.
struct DistanceField {
  Vec3 low;
  Vec3 counts;
  float cell_size = 0;
  std::vector<word> cells;
};

/// A finer mesh gets a finer field, up to two megabytes.
DistanceField build_distance_field(std::span<const BvhNode> nodes,
                                   std::span<const Triangle> triangles, const ThreadPool& workers);

}  // namespace shoal::core
