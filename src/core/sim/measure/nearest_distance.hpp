#pragma once

#include <vector>

#include "core/base/thread_pool.hpp"
#include "core/model/model.hpp"
#include "shoal/vec3.hpp"

namespace shoal::core {

/// The exact mean nearest-neighbor distance, with periodic boundaries and no cutoff. 0 for fewer
/// than two points.
double mean_nearest_distance(std::vector<Vec3> points, const World& world,
                             const ThreadPool& workers);

}  // namespace shoal::core
