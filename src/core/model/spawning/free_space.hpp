#pragma once

#include <functional>
#include <vector>

#include "core/geometry/collision_world.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// Tests where agents may spawn. Primitives and terrain are solid. A mesh is only a surface, so its
/// free side comes from its `contains` key or from `choose_sides`.
class FreeSpace {
 public:
  FreeSpace(const Scene& scene, const CollisionWorld& collision_world);

  /// Picks the free side of each undecided mesh: the outside, unless the mesh encloses 90% of the
  /// spawn shape, as a room or a tank does. `sample_point` returns random points in that shape.
  void choose_sides(const std::function<Vec3d()>& sample_point);
  /// Makes the outside the free side of each undecided mesh.
  void default_to_outside();

  /// An obstacle that this sphere touches or is on the wrong side of, or null.
  [[nodiscard]] const Table* obstacle_touching(const Vec3d& center, double radius) const;
  /// An obstacle that this point is on the wrong side of, or null. It may lie on a surface.
  [[nodiscard]] const Table* obstacle_containing(const Vec3d& point) const;

 private:
  enum class Side { kUndecided, kOutside, kInside };

  struct MeshObstacle {
    std::size_t table;
    Side side;
    std::vector<int> colliders;  ///< one per periodic image
  };

  [[nodiscard]] bool surrounds(const MeshObstacle& obstacle, const Vec3d& point) const;
  [[nodiscard]] const Table* find_blocker(const Vec3d& center, double radius,
                                          bool inside_only) const;

  const Scene& scene_;
  const CollisionWorld& collision_world_;
  std::vector<MeshObstacle> meshes_;
};

}  // namespace shoal::core
