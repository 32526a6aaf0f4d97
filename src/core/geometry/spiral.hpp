#pragma once

#include <cstdint>
#include <numbers>
#include <vector>

#include "core/base/math/scalar.hpp"

/// Golden spirals, which spread any number of points evenly.
namespace shoal::core {

struct Winding {
  double turn = std::numbers::phi;  ///< from one point to the next, in turns
  /// A point's distance from the middle is its share of the way to this power. On a sphere, the
  /// cap that it bounds has the area that its circle would.
  double power = 0.5;
};

/// Point `k` of `n` over the unit disc (2D) or sphere (3D). With a negative power, they come in
/// from outside the disc, or from the sphere's other pole.
Point spiral_point(std::int64_t k, std::int64_t n, int dimensions, Winding winding = {});

/// Directions that lie ever further from +z, out to half of `view_angle` degrees. In 2D they fan
/// out towards +x and -x in turn.
std::vector<Point> spiral_directions(int count, double view_angle, int dimensions);

}  // namespace shoal::core
