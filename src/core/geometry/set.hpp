#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/geometry/mesh.hpp"

namespace shoal::core {

/// An obstacle's shape in local space. See `Collider` for the meaning of the dimensions.
struct Shape {
  int kind = SHAPE_SPHERE;
  bool contains = false;
  bool is_filled = false;  ///< a mesh whose interior is solid
  Point size;
  double radius = 0;
  double core = 0;
  std::shared_ptr<const Mesh> mesh;

  /// Whether its solid region is infinite: a half-space, or the outside of a container.
  [[nodiscard]] bool is_endless() const {
    return kind == SHAPE_PLANE || (contains && kind != SHAPE_MESH);
  }
  [[nodiscard]] Extent extent() const;
};

/// A shape during one step, with its transforms at the start and at the end.
struct Body {
  Shape shape;
  Affine before;
  Affine after;
  std::size_t tag = 0;  ///< an identifier for the caller's use
};

/// The world's box and its boundary condition.
struct Surroundings {
  Extent box;
  int edges = EDGES_OPEN;
  int dimensions = 3;
};

/// The translations to the periodic images of a shape whose `bounds` cross or come near the
/// boundary of a wrapping world. A shape as wide as the world, such as a floor, is clipped instead.
std::vector<Point> further_images(const Shape& shape, const Extent& extent,
                                  const Surroundings& surroundings);

/// The obstacles of one step, as colliders in a BVH.
class Set {
 public:
  Set() = default;
  /// The bodies' meshes must outlive it.
  Set(std::span<const Body> bodies, const Surroundings& surroundings);

  [[nodiscard]] SetView view() const;
  /// In a wrapping world, a body that crosses the boundary has a collider for each periodic image.
  [[nodiscard]] std::span<const Solid> solids() const { return solids_; }
  [[nodiscard]] std::size_t tag_of(std::size_t solid) const { return tags_[solid]; }

 private:
  Surroundings surroundings_;
  std::vector<Node> nodes_;
  std::vector<Solid> solids_;
  std::vector<std::size_t> tags_;
};

}  // namespace shoal::core
