#include "io/export/export_geometry.hpp"

#include "visual/mesh/tessellate.hpp"
#include "visual/mesh/weld.hpp"

namespace shoal::io {
namespace {

/// Replaces a size or scale of 0, which would give no triangles and an undefined rotation.
constexpr double kMinSize = 1e-6;

}  // namespace

std::vector<ExportObstacle> visible_obstacles(const Scene& scene,
                                              const std::vector<ObstacleInstance>& instances) {
  std::vector<ExportObstacle> obstacles;
  for (const ObstacleInstance& instance : instances) {
    const Table& table = scene.obstacles()[instance.table];
    const Finish finish = visual::finish_of(table);
    if (finish == Finish::kHidden || (!obstacles.empty() && obstacles.back().name == table.name()))
      continue;
    Shape seed{.kind = instance.shape.kind, .mesh = instance.shape.mesh};
    if (seed.kind == SHAPE_BOX) {
      seed.size = Vec3d(kMinSize);
    } else {
      seed.radius = kMinSize;
    }
    obstacles.push_back({table.name(), seed, visual::color_of(table, finish)});
  }
  return obstacles;
}

void grow_to_fit(ExportObstacle& obstacle, const ExportFrame::ObstaclePose& pose) {
  Shape& shape = obstacle.shape;
  for (int axis = 0; axis < 3; ++axis) {
    shape.size[axis] = std::max(shape.size[axis], pose.shape.size[axis]);
  }
  shape.radius = std::max(shape.radius, pose.shape.radius);
  shape.core = std::max(shape.core, pose.shape.core);
}

TriMesh make_tri_mesh(std::span<const Triangle> triangles) {
  visual::Rig::Part part;
  for (const Triangle& triangle : triangles) {
    const Vec3d a(triangle.a);
    if (length(cross(Vec3d(triangle.b) - a, Vec3d(triangle.c) - a)) == 0) continue;
    for (const Vec3 corner : {triangle.a, triangle.b, triangle.c}) {
      part.triangles.push_back(part.vertices.size());
      part.vertices.push_back({.rest = {corner}});
    }
  }
  visual::compute_normals(part);
  visual::weld(part);
  TriMesh geometry{.indices = std::move(part.triangles)};
  for (const visual::Rig::Vertex& vertex : part.vertices) geometry.vertices.push_back(vertex.rest);
  return geometry;
}

TriMesh make_tri_mesh(const ExportObstacle& obstacle, const World& world) {
  if (obstacle.shape.mesh) return make_tri_mesh(obstacle.shape.mesh->triangles());
  if (obstacle.shape.kind != SHAPE_PLANE) return make_tri_mesh(visual::tessellate(obstacle.shape));
  const auto far = static_cast<float>(length(world.center()) + 2 * length(world.size));
  const std::array<Vec3, 4> at = {{{-far, 0, -far}, {-far, 0, far}, {far, 0, far}, {far, 0, -far}}};
  return make_tri_mesh(std::array{Triangle{at[0], at[1], at[2]}, Triangle{at[0], at[2], at[3]}});
}

Affine transform_of(const ExportObstacle& obstacle, const ExportFrame::ObstaclePose& pose) {
  if (obstacle.shape.mesh || obstacle.shape.kind == SHAPE_PLANE) return pose.transform;
  const Vec3d full = obstacle.shape.bounds().size();
  Vec3d fraction = pose.shape.bounds().size();
  for (int axis = 0; axis < 3; ++axis)
    fraction[axis] = std::max(fraction[axis] / full[axis], kMinSize);
  return pose.transform * Affine::scaling(fraction);
}

ExportCamera export_camera(const visual::CameraPose& camera, const World& world) {
  const double diagonal = length(world.size);
  const Vec3d eye = camera.eye + Vec3d(0, 0, world.dimensions == 2 ? diagonal : 0);
  return {{{camera.right, camera.up, -1.0 * camera.forward}, eye},
          0.01 * std::min(diagonal, camera.distance > 0 ? camera.distance : diagonal),
          20 * std::max(diagonal, camera.distance)};
}

}  // namespace shoal::io
