#pragma once

#include "core/sim/measure/point_tree.hpp"

namespace shoal::core {

/// The exact mean nearest-neighbor distance, with periodic boundaries and no cutoff. 0 for fewer
/// than two points.
double mean_nearest_distance(const PointTree& points, const World& world,
                             const ThreadPool& workers);

}  // namespace shoal::core
