#pragma once

#include <array>
#include <span>

#include "core/model/model.hpp"
#include "shoal/vec3.hpp"

namespace shoal::core {

/// The mean position. In a periodic world, it is the circular mean along each axis.
Vec3d centroid(std::span<const Vec3> points, const World& world);

struct PrincipalAxis {
  double length = 0;
  Vec3d direction;
};

/// The full axes of the solid ellipsoid, or ellipse, that has the same covariance as the points.
/// The shortest comes first, and in 2D that is z.
std::array<PrincipalAxis, 3> principal_axes(std::span<const Vec3> points, int dimensions);

}  // namespace shoal::core
