#pragma once

#include <array>
#include <span>

#include "core/model/model.hpp"
#include "shoal/vec3.hpp"

namespace shoal::core {

/// The mean position. In a periodic world, it is the circular mean along each axis.
Point center_of(std::span<const Vec3> points, const World& world);

struct Axis {
  double length = 0;
  Point way;
};

/// The full axes of the solid ellipsoid, or ellipse, that has the same covariance as the points.
/// The shortest comes first, and in 2D that is z.
std::array<Axis, 3> axes_of(std::span<const Vec3> points, const World& world);

}  // namespace shoal::core
