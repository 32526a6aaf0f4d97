#pragma once

#include <optional>

#include "core/model/spawning/free_space.hpp"
#include "core/sim/sites/site_context.hpp"

namespace shoal::core {

/// A point on an obstacle, and the side of it that an agent stands on.
struct Site {
  Vec3d point;
  Vec3d normal;
  int place = 0;  ///< of its obstacle in `on`
};

/// Samples the obstacles that a behavior is `on`, uniformly by area, as they stand now.
class SiteSampler {
 public:
  /// It keeps to the faces whose normals have a y of at least `min_up`.
  SiteSampler(const SiteContext& context, const Behavior& behavior, double min_up);
  SiteSampler(const SiteSampler&) = delete;
  SiteSampler& operator=(const SiteSampler&) = delete;

  /// Of those faces. Both sides of a mesh count.
  [[nodiscard]] double area() const { return areas_.empty() ? 0 : areas_.back(); }
  /// In degrees, over all faces. Empty if the obstacles have none.
  [[nodiscard]] std::optional<double> gentlest_slope() const;

  /// Empty if it falls outside the world, or where a curved shape is too steep. Needs an area.
  /// In a wrapping world, it lies on the obstacle itself, which may be outside the box.
  [[nodiscard]] std::optional<Site> sample(Random& random) const;
  /// Empty if the nearest point is too steep.
  [[nodiscard]] std::optional<Site> nearest_to(const Vec3d& point) const;

  /// Whether a body touches nothing, and is on the free side of all.
  [[nodiscard]] bool has_room(const Vec3d& center, double radius) const;
  /// Whether it can also rise by `height`.
  [[nodiscard]] bool has_headroom(const Vec3d& center, double radius, double height) const;
  [[nodiscard]] const Affine& transform_of(int place) const { return surfaces_[place].transform; }

 private:
  struct Surface {
    Shape shape;
    Affine transform;
    Vec3d size;                          ///< of its bounds in the world
    std::vector<Triangle> tessellation;  ///< of a primitive

    [[nodiscard]] const std::vector<Triangle>& triangles() const {
      return shape.mesh ? shape.mesh->triangles() : tessellation;
    }
  };
  struct Face {
    std::uint32_t triangle;
    int place;
    Vec3 normal;
  };

  void add_faces(int place);

  const World& world_;
  double min_up_;
  double highest_up_ = -HUGE_VAL;
  std::vector<int> obstacles_;
  CollisionWorld collision_world_;
  FreeSpace space_;
  std::vector<Surface> surfaces_;  ///< by place; that of a disabled obstacle has no triangles
  std::vector<Face> faces_;
  std::vector<double> areas_;  ///< an inclusive prefix sum over the faces
};

/// Throws InputError, with the reason, if the sampler has no area.
void require_area(const SiteSampler& sampler, const Table& table);

}  // namespace shoal::core
