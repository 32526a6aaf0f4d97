#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/geometry/mesh.hpp"

namespace shoal::core {

/// A shape in its own space. The members that matter are those of `Solid`.
struct Shape {
  int kind = SHAPE_SPHERE;
  bool contains = false;
  bool is_filled = false;  ///< a mesh that no agent belongs in
  Point size;
  double radius = 0;
  double core = 0;
  std::shared_ptr<const Mesh> mesh;

  /// Whether it is solid without end: a plane, or all that lies outside a container.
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
  std::size_t tag = 0;  ///< for its owner to know it by
};

/// The world's box, and what its faces do.
struct Surroundings {
  Extent box;
  int edges = EDGES_OPEN;
  int dimensions = 3;
};

/// The shifts that bring a shape in `extent` round where it lies over or near the edges of a
/// wrapping world. What is as wide as the world, such as a floor, is cut off at its edges instead.
std::vector<Point> further_images(const Shape& shape, const Extent& extent,
                                  const Surroundings& surroundings);

/// The obstacles of one step, laid out for the queries.
class Set {
 public:
  Set() = default;
  /// The bodies' meshes must outlive it.
  Set(std::span<const Body> bodies, const Surroundings& surroundings);

  [[nodiscard]] SetView view() const;
  /// In a wrapping world, a body that reaches over an edge is also a solid on the other side.
  [[nodiscard]] std::span<const Solid> solids() const { return solids_; }
  [[nodiscard]] std::size_t tag_of(std::size_t solid) const { return tags_[solid]; }

 private:
  Surroundings surroundings_;
  std::vector<Node> nodes_;
  std::vector<Solid> solids_;
  std::vector<std::size_t> tags_;
};

}  // namespace shoal::core
