#include "core/sim/measure/axes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/model/state/frame.hpp"

namespace shoal::core {
namespace {

using Rows = std::array<Point, 3>;

double between(const Point& a, const Rows& matrix, const Point& b) {
  return dot(a, Point(dot(matrix[0], b), dot(matrix[1], b), dot(matrix[2], b)));
}

/// The eigenvectors of a symmetric matrix, by cyclic Jacobi rotations, which converge within a few
/// sweeps.
Rows principal_ways(const Rows& matrix) {
  Rows ways = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (int turn = 0; turn < 3 * 8; ++turn) {
    const Point a = ways[turn % 3];
    const Point b = ways[(turn + 1) % 3];
    if (between(a, matrix, b) == 0) continue;
    const double angle =
        std::atan(2 * between(a, matrix, b) / (between(a, matrix, a) - between(b, matrix, b))) / 2;
    ways[turn % 3] = std::cos(angle) * a + std::sin(angle) * b;
    ways[(turn + 1) % 3] = std::cos(angle) * b - std::sin(angle) * a;
  }
  return ways;
}

}  // namespace

Point center_of(std::span<const Vec3> points, const World& world) {
  Point center;
  if (world.boundary != Boundary::kWrap) {
    for (const Vec3 position : points) center = center + to_point(position);
    return (1 / static_cast<double>(points.size())) * center;
  }
  for (int axis = 0; axis < world.dimensions; ++axis) {
    const double radians_per_meter = 2 * std::numbers::pi / world.size[axis];
    double sines = 0;
    double cosines = 0;
    for (const Vec3 position : points) {
      sines += std::sin(radians_per_meter * to_point(position)[axis]);
      cosines += std::cos(radians_per_meter * to_point(position)[axis]);
    }
    center[axis] = std::atan2(sines, cosines) / radians_per_meter;
  }
  return center;
}

std::array<Axis, 3> axes_of(std::span<const Vec3> points, const World& world) {
  const Point center = center_of(points, world);
  const double share = 1 / static_cast<double>(points.size());
  Point mean;
  Rows moments;
  for (const Vec3 point : points) {
    const Point offset = world.nearest_image(to_point(point) - center);
    mean = add_scaled(mean, share, offset);
    for (int row = 0; row < 3; ++row)
      moments[row] = add_scaled(moments[row], share * offset[row], offset);
  }
  for (int row = 0; row < 3; ++row) moments[row] = add_scaled(moments[row], -mean[row], mean);

  std::array<Axis, 3> axes;
  const Rows ways = principal_ways(moments);
  for (int k = 0; k < 3; ++k) {
    const double variance = between(ways[k], moments, ways[k]);
    axes[k] = {2 * std::sqrt((world.dimensions + 2) * std::max(variance, 0.0)), ways[k]};
  }
  std::ranges::sort(axes, {}, &Axis::length);
  return axes;
}

}  // namespace shoal::core
