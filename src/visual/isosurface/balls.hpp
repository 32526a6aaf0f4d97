#pragma once

#include <vector>

#include "core/base/color.hpp"
#include "core/geometry/transform.hpp"
#include "core/model/state/frame.hpp"
#include "core/model/surface.hpp"

namespace shoal::core::skin {

/// Where a skin's samples lie: at the whole numbers of a space whose unit is the voxel. It is fixed
/// in the world, so that a still part of the skin keeps its vertices from frame to frame.
struct Grid {
  Grid(const World& world, double given_voxel_size);

  [[nodiscard]] Point from_world(const Point& point) const {
    return (1 / voxel_size) * (point - origin);
  }
  [[nodiscard]] Point to_world(const Point& place) const { return origin + voxel_size * place; }

  double voxel_size;
  Point origin;
  /// The skin is cut off at these faces. Along an axis that does not wrap, it has no end.
  Extent box{Point(-HUGE_VAL), Point(HUGE_VAL)};
};

/// An agent as a skin feels it. Its lengths are in voxels.
struct Ball {
  Vec3 center;
  float radius = 0;
  float reach = 0;
  /// The share of that radius which the agent has lost, by shrinking below what the grid can hold.
  float excess = 0;
  Vec3 velocity;
  Color color{};
};

/// The agents of a plan's species, with their images from across a wrap. Refuses one so far out
/// that floats could not tell its vertices apart, and blames `table`.
std::vector<Ball> balls_of(const Frame& frame, const Model& model, const SkinPlan& plan,
                           const Grid& grid, const Table& table);

}  // namespace shoal::core::skin
