#include "visual/mesh/tri_mesh.hpp"

#include "core/geometry/tessellate.hpp"
#include "visual/mesh/weld.hpp"

namespace shoal::visual {

TriMesh make_tri_mesh(std::span<const Triangle> triangles,
                      const std::vector<std::vector<Triangle>>& targets) {
  Rig::Part part;
  for (std::size_t k = 0; k < triangles.size(); ++k) {
    const Triangle& triangle = triangles[k];
    const Vec3d a(triangle.a);
    if (length(cross(Vec3d(triangle.b) - a, Vec3d(triangle.c) - a)) == 0) continue;
    for (const auto corner : {&Triangle::a, &Triangle::b, &Triangle::c}) {
      part.triangles.push_back(part.vertices.size());
      part.vertices.push_back({.rest = {triangle.*corner}});
      for (const std::vector<Triangle>& target : targets) {
        part.vertices.back().morphs.push_back(
            {to_vec3(Vec3d(target[k].*corner) - Vec3d(triangle.*corner))});
      }
    }
  }
  compute_normals(part);
  weld(part);
  TriMesh geometry{.indices = std::move(part.triangles)};
  geometry.morph_targets.resize(targets.size());
  for (const Rig::Vertex& vertex : part.vertices) {
    geometry.vertices.push_back(vertex.rest);
    for (std::size_t k = 0; k < targets.size(); ++k) {
      geometry.morph_targets[k].push_back(vertex.morphs[k].position);
    }
  }
  return geometry;
}

TriMesh make_tri_mesh(const Shape& shape, const World& world) {
  if (shape.mesh) return make_tri_mesh(shape.mesh->triangles());
  if (shape.kind != SHAPE_PLANE) return make_tri_mesh(tessellate(shape));
  const auto far = static_cast<float>(length(world.center()) + 2 * length(world.size));
  const std::array<Vec3, 4> at = {{{-far, 0, -far}, {-far, 0, far}, {far, 0, far}, {far, 0, -far}}};
  return make_tri_mesh(std::array{Triangle{at[0], at[1], at[2]}, Triangle{at[0], at[2], at[3]}});
}

}  // namespace shoal::visual
