#include "core/sim/measure/principal_axes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/model/state/frame.hpp"

namespace shoal::core {
namespace {

using Rows = std::array<Vec3d, 3>;

double bilinear_form(const Vec3d& a, const Rows& matrix, const Vec3d& b) {
  return dot(a, Vec3d(dot(matrix[0], b), dot(matrix[1], b), dot(matrix[2], b)));
}

/// The eigenvectors of a symmetric matrix, by cyclic Jacobi rotations, which converge within a few
/// sweeps.
Rows eigenvectors(const Rows& matrix) {
  Rows basis = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (int iteration = 0; iteration < 3 * 8; ++iteration) {
    const Vec3d a = basis[iteration % 3];
    const Vec3d b = basis[(iteration + 1) % 3];
    if (bilinear_form(a, matrix, b) == 0) continue;
    const double angle = std::atan(2 * bilinear_form(a, matrix, b) /
                                   (bilinear_form(a, matrix, a) - bilinear_form(b, matrix, b))) /
                         2;
    basis[iteration % 3] = std::cos(angle) * a + std::sin(angle) * b;
    basis[(iteration + 1) % 3] = std::cos(angle) * b - std::sin(angle) * a;
  }
  return basis;
}

}  // namespace

Vec3d centroid(std::span<const Vec3> points, const World& world) {
  Vec3d center;
  if (world.boundary != Boundary::kWrap) {
    for (const Vec3 position : points) center = center + to_vec3d(position);
    return (1 / static_cast<double>(points.size())) * center;
  }
  for (int axis = 0; axis < world.dimensions; ++axis) {
    const double radians_per_meter = 2 * std::numbers::pi / world.size[axis];
    double sines = 0;
    double cosines = 0;
    for (const Vec3 position : points) {
      sines += std::sin(radians_per_meter * to_vec3d(position)[axis]);
      cosines += std::cos(radians_per_meter * to_vec3d(position)[axis]);
    }
    center[axis] = std::atan2(sines, cosines) / radians_per_meter;
  }
  return center;
}

std::array<PrincipalAxis, 3> principal_axes(std::span<const Vec3> points, int dimensions) {
  const Vec3d center = centroid(points, World());
  const double weight = 1 / static_cast<double>(points.size());
  Vec3d mean;
  Rows moments;
  for (const Vec3 point : points) {
    const Vec3d offset = to_vec3d(point) - center;
    mean = add_scaled(mean, weight, offset);
    for (int row = 0; row < 3; ++row)
      moments[row] = add_scaled(moments[row], weight * offset[row], offset);
  }
  for (int row = 0; row < 3; ++row) moments[row] = add_scaled(moments[row], -mean[row], mean);

  std::array<PrincipalAxis, 3> axes;
  const Rows basis = eigenvectors(moments);
  for (int k = 0; k < 3; ++k) {
    const double variance = bilinear_form(basis[k], moments, basis[k]);
    axes[k] = {2 * std::sqrt((dimensions + 2) * std::max(variance, 0.0)), basis[k]};
  }
  std::ranges::sort(axes, {}, &PrincipalAxis::length);
  return axes;
}

}  // namespace shoal::core
