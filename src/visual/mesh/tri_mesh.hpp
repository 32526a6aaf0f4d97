#pragma once

#include "core/geometry/collision_world.hpp"
#include "core/model/model.hpp"
#include "visual/mesh/animated_mesh.hpp"

namespace shoal::visual {

/// An indexed triangle mesh whose normals are smooth except across creases.
struct TriMesh {
  std::vector<AnimatedMesh::Vertex> vertices;
  std::vector<std::uint32_t> indices;
  std::vector<std::vector<Vec3>> morph_targets;  ///< each has an offset for each vertex
};

/// Each of `targets` has the same triangles in another shape.
TriMesh make_tri_mesh(std::span<const Triangle> triangles,
                      const std::vector<std::vector<Triangle>>& targets = {});
/// In the shape's local space. A plane becomes a square much wider than the world.
TriMesh make_tri_mesh(const Shape& shape, const World& world);

}  // namespace shoal::visual
