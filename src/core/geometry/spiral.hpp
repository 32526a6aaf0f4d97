#pragma once

#include <cstdint>
#include <numbers>
#include <vector>

#include "core/base/math/scalar.hpp"

/// Fibonacci (golden-angle) spirals, which spread any number of points evenly.
namespace shoal::core {

struct SpiralParams {
  double turn = std::numbers::phi;  ///< from one point to the next, in turns
  /// Point k of n lies at a radius of about (k/n)^power. On a sphere, the cap that it bounds covers
  /// the same fraction of the area as its circle would of the disc.
  double power = 0.5;
};

/// Point `k` of `n` over the unit disc (2D) or sphere (3D). With a negative power, they come in
/// from outside the disc, or from the sphere's other pole.
Vec3d spiral_point(std::int64_t k, std::int64_t n, int dimensions, SpiralParams params = {});

/// Directions in order of increasing angle from +z, up to half of `view_angle` degrees. In 2D they
/// alternate between +x and -x.
std::vector<Vec3d> spiral_directions(int count, double view_angle, int dimensions);

}  // namespace shoal::core
