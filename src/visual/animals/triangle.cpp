#include "visual/animals/animals.hpp"

namespace shoal::visual {

AnimatedMesh make_triangle(int dimensions) {
  const Vec3 nose{0, 0, 0.5};
  const Vec3 ridge{0, 0.1, -0.36};
  std::vector<Vec3> corners = {nose, {0.3, 0, -0.5}, ridge, nose, ridge, {-0.3, 0, -0.5}};
  if (dimensions == 3) corners.insert(corners.end(), {nose, ridge, {0, -0.2, -0.44}});

  AnimatedMesh mesh{
      .attributes = std::vector(corners.size(), AnimatedMesh::VertexAttributes{.tint = 255}),
      .poses = {{}},
      .gloss = 0};
  for (const Vec3 corner : corners) {
    for (std::vector<std::uint32_t>& lod : mesh.lods) lod.push_back(lod.size());
    mesh.poses[0].push_back({corner});
  }
  smooth_normals(mesh.poses[0], mesh.lods[0]);
  return mesh;
}

}  // namespace shoal::visual
