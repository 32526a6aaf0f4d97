#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/geometry/collision_world.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// Where a mesh leaves room for agents. Within it, nested shells alternate.
enum class FreeSide {
  kUndecided,
  kOutside,
  kInside,       ///< a room: its outermost shell is hollow
  kInsideWalls,  ///< a room with thick walls: its outermost shell is solid
  kEnclosed,     ///< a room of either kind
};

/// By obstacle name.
using FreeSides = std::map<std::string, FreeSide, std::less<>>;

/// The smallest shell around a point, of the mesh of this collider.
int shell_around(const CollisionWorld& collision_world, std::size_t collider, const Vec3d& point);

/// Tests where agents may be. Primitives and terrain are solid. A mesh is only a surface, so its
/// free side comes from its `contains` key or from `choose_sides`.
class FreeSpace {
 public:
  FreeSpace(const Scene& scene, const CollisionWorld& collision_world);

  /// Picks the free side of each mesh that is not in `sides`, and adds it. That is the outside,
  /// unless the mesh surrounds over half of the spawn shape, as a room or a tank does.
  /// `sample_point` returns random points in that shape.
  void choose_sides(const std::function<Vec3d()>& sample_point, FreeSides& sides);
  /// For each mesh that was taken for a room without a `contains` key, a message that says so.
  [[nodiscard]] std::vector<std::string> room_notes() const;

  /// An obstacle that this sphere touches or is on the wrong side of, or null.
  [[nodiscard]] const Table* obstacle_touching(const Vec3d& center, double radius) const;
  /// An obstacle that this point is on the wrong side of, or null. It may lie on a surface.
  [[nodiscard]] const Table* obstacle_containing(const Vec3d& point) const;

 private:
  struct MeshObstacle {
    std::size_t table;
    FreeSide side;
    std::vector<int> colliders;  ///< one per periodic image
  };

  [[nodiscard]] bool is_free(const MeshObstacle& obstacle, FreeSide side, const Vec3d& point) const;
  [[nodiscard]] FreeSide side_for(const MeshObstacle& obstacle,
                                  std::span<const Vec3d> samples) const;
  [[nodiscard]] const Table* find_blocker(const Vec3d& center, double radius,
                                          bool inside_only) const;

  const Scene& scene_;
  const CollisionWorld& collision_world_;
  std::vector<MeshObstacle> meshes_;
};

}  // namespace shoal::core
