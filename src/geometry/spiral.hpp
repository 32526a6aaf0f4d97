#pragma once

#include <cstdint>
#include <vector>

#include "base/scalar.hpp"

/// Golden spirals, which spread any number of points evenly.
namespace shoal::core {

/// Point `k` of `n` over the unit disc (2D) or sphere (3D).
Point spiral_point(std::int64_t k, std::int64_t n, int dimensions);

/// Directions that lie ever further from +z, out to half of `view_angle` degrees. In 2D they fan
/// out towards +x and -x in turn.
std::vector<Point> spiral_directions(int count, double view_angle, int dimensions);

}  // namespace shoal::core
