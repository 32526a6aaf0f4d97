#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/geometry/mesh.hpp"

namespace shoal::core {

/// An obstacle's shape in local space. See `Collider` for the meaning of the dimensions.
struct Shape {
  int kind = SHAPE_SPHERE;
  bool is_container = false;
  bool is_filled = false;  ///< a mesh whose interior is solid
  Vec3d size;
  double radius = 0;
  double core = 0;
  std::shared_ptr<const Mesh> mesh;

  /// Whether its solid region is infinite: a half-space, or the outside of a container.
  [[nodiscard]] bool is_unbounded() const {
    return kind == SHAPE_PLANE || (is_container && kind != SHAPE_MESH);
  }
  [[nodiscard]] Aabb bounds() const;
};

/// A shape during one step, with its transforms at the start and at the end.
struct KinematicBody {
  Shape shape;
  Affine before;
  Affine after;
  std::size_t tag = 0;     ///< an identifier for the caller's use
  double speed_scale = 1;  ///< see `Collider`
};

Axes to_axes(const Affine& transform);

/// The world's box and its boundary condition.
struct Domain {
  Aabb box;
  int boundary = BOUNDARY_OPEN;
  int dimensions = 3;
};

/// The translations to the periodic images of a shape whose `bounds` cross or come near the
/// boundary of a wrapping world. A shape as wide as the world, such as a floor, is clipped instead.
std::vector<Vec3d> periodic_images(const Shape& shape, const Aabb& bounds, const Domain& domain);

/// The obstacles of one step, as colliders in a BVH.
class CollisionWorld {
 public:
  CollisionWorld() = default;
  /// The bodies' meshes must outlive it.
  CollisionWorld(std::span<const KinematicBody> bodies, const Domain& domain);

  [[nodiscard]] CollisionWorldView view() const;
  /// In a wrapping world, a body that crosses the boundary has a collider for each periodic image.
  [[nodiscard]] std::span<const Collider> colliders() const { return colliders_; }
  [[nodiscard]] std::size_t tag_of(std::size_t collider) const { return tags_[collider]; }
  /// Null unless the collider is a mesh.
  [[nodiscard]] const Mesh* mesh_of(std::size_t collider) const { return meshes_[collider]; }

  /// Whether no obstacle lies between a point and another at `offset` from it.
  [[nodiscard]] static bool is_in_sight(const CollisionWorldView& view, const Vec3d& from,
                                        const Vec3d& offset);

 private:
  Domain domain_;
  std::vector<BvhNode> nodes_;
  std::vector<Collider> colliders_;
  std::vector<std::size_t> tags_;
  std::vector<const Mesh*> meshes_;
};

}  // namespace shoal::core
