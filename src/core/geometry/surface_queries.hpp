#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/geometry/collision_types.hpp"

namespace shoal::core {

struct NearestSurface {
  double distance;  ///< negative inside a primitive shape
  Vec3d normal;     ///< from the surface towards the point
  Vec3d move;       ///< of the surface there, in the step
  int place;        ///< of its obstacle in the list
  int obstacle;     ///< its index in the scene
};

/// The nearest point within `reach`, of the obstacles with these indices in the scene.
std::optional<NearestSurface> nearest_surface(const CollisionWorldView& world, const Vec3d& point,
                                              double reach, std::span<const int> obstacles);

/// The same, of all the obstacles.
std::optional<NearestSurface> nearest_surface(const CollisionWorldView& world, const Vec3d& point,
                                              double reach);

/// The nearest point of each obstacle within `reach`, nearest first.
std::vector<NearestSurface> surfaces_within(const CollisionWorldView& world, const Vec3d& point,
                                            double reach);

}  // namespace shoal::core
