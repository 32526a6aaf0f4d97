#pragma once

#include <array>
#include <span>

#include "core/model/model.hpp"
#include "shoal/vec3.hpp"

namespace shoal::core {

/// The mean position. In a wrapping world each axis is a circle, and has a circular mean.
Point center_of(std::span<const Vec3> points, const World& world);

struct Axis {
  double length = 0;
  Point way;
};

/// The whole axes of the solid ellipsoid, or the ellipse, that has the same second moments as some
/// points. The shortest comes first, and in 2D that is z.
std::array<Axis, 3> axes_of(std::span<const Vec3> points, const World& world);

}  // namespace shoal::core
