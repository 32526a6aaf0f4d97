#include "io/export/export_geometry.hpp"

#include "core/geometry/tessellate.hpp"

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

visual::TriMesh make_tri_mesh(const ExportObstacle& obstacle, const World& world) {
  if (!obstacle.deforms) return visual::make_tri_mesh(obstacle.shape, world);
  std::array<Shape, 2> targets = {obstacle.shape, obstacle.shape};
  targets[0].radius = targets[1].core = 0;
  return visual::make_tri_mesh(tessellate(obstacle.shape),
                               {tessellate(targets[0]), tessellate(targets[1])});
}

ObstaclePlacement place_obstacle(const ExportObstacle& obstacle,
                                 const ExportFrame::ObstaclePose& pose) {
  if (obstacle.shape.mesh || obstacle.shape.kind == SHAPE_PLANE) return {pose.transform};
  if (obstacle.shape.kind == SHAPE_TORUS || obstacle.shape.kind == SHAPE_CAPSULE) {
    const auto weight = [&](double Shape::*size) {
      const double largest = obstacle.shape.*size;
      return largest > 0 ? static_cast<float>(1 - pose.shape.*size / largest) : 0;
    };
    return {pose.transform, {weight(&Shape::radius), weight(&Shape::core)}};
  }
  const Vec3d full = obstacle.shape.bounds().size();
  Vec3d fraction = pose.shape.bounds().size();
  for (int axis = 0; axis < 3; ++axis)
    fraction[axis] = std::max(fraction[axis] / full[axis], kMinSize);
  return {pose.transform * Affine::scaling(fraction)};
}

ExportCamera export_camera(const visual::CameraPose& camera, const World& world) {
  const double diagonal = length(world.size);
  const Vec3d eye = camera.eye + Vec3d(0, 0, world.dimensions == 2 ? diagonal : 0);
  return {{{camera.right, camera.up, -1.0 * camera.forward}, eye},
          0.01 * std::min(diagonal, camera.distance > 0 ? camera.distance : diagonal),
          20 * std::max(diagonal, camera.distance)};
}

}  // namespace shoal::io
