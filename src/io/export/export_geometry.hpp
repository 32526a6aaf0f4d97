#pragma once

#include <string>
#include <vector>

#include "io/export/export_frame.hpp"

namespace shoal::io {

/// A visible obstacle's shape and color.
struct ExportObstacle {
  std::string name;
  Shape shape;
  Color color;
};

/// `instances` may come from any frame. Shapes start at a minimal size, for `grow_to_fit` to
/// enlarge.
std::vector<ExportObstacle> visible_obstacles(const Scene& scene,
                                              const std::vector<ObstacleInstance>& instances);
void grow_to_fit(ExportObstacle& obstacle, const ExportFrame::ObstaclePose& pose);

/// An indexed triangle mesh whose normals are smooth except across creases.
struct TriMesh {
  std::vector<visual::AnimatedMesh::Vertex> vertices;
  std::vector<std::uint32_t> indices;
};

TriMesh make_tri_mesh(std::span<const Triangle> triangles);
/// In the obstacle's local space. A plane becomes a square much wider than the world.
TriMesh make_tri_mesh(const ExportObstacle& obstacle, const World& world);

/// The local-to-world transform of that mesh, scaled down to the bounds of the pose's shape.
Affine transform_of(const ExportObstacle& obstacle, const ExportFrame::ObstaclePose& pose);

/// A camera in the usual interchange form: looking down local -z, with near and far clip planes.
struct ExportCamera {
  Affine transform;
  double near;
  double far;
};

ExportCamera export_camera(const visual::CameraPose& camera, const World& world);

}  // namespace shoal::io
