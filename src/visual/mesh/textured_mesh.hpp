#pragma once

#include "core/geometry/mesh.hpp"
#include "visual/mesh/animated_mesh.hpp"

namespace shoal::visual {

/// An obstacle's triangles with the colors and textures of its file. It has the same local space as
/// the mesh that agents collide with.
struct TexturedMesh {
  TriangleSoup soup;
  std::vector<AnimatedMesh::VertexAttributes> attributes;  ///< by vertex; empty if all are white
  std::vector<Image> textures;                             ///< as those of an `AnimatedMesh`
  std::vector<std::string> warnings;
};

}  // namespace shoal::visual
