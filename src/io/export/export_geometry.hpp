#pragma once

#include <string>
#include <vector>

#include "io/export/export_frame.hpp"
#include "visual/mesh/tri_mesh.hpp"

namespace shoal::io {

/// A visible obstacle's shape and color.
struct ExportObstacle {
  std::string name;
  Shape shape;
  Color color;
  bool deforms = false;  ///< whether it is a torus or a capsule whose size changes
};

/// `instances` may come from any frame. Shapes start at a minimal size, for `grow_to_fit` to
/// enlarge.
std::vector<ExportObstacle> visible_obstacles(const Scene& scene,
                                              const std::vector<ObstacleInstance>& instances);
void grow_to_fit(ExportObstacle& obstacle, const ExportFrame::ObstaclePose& pose);

/// If it deforms, its morph targets take each vertex to a `radius` of 0, and to a `core` of 0.
visual::TriMesh make_tri_mesh(const ExportObstacle& obstacle, const World& world);

/// The weights of an obstacle's two morph targets.
using ShapeWeights = std::array<float, 2>;

/// What turns that mesh into the shape of one frame. A sphere or a box is scaled down. The vertices
/// of a torus or a capsule are linear in its two sizes, so morph targets give it exactly.
struct ObstaclePlacement {
  Affine transform;  ///< local to world
  ShapeWeights weights{};
};

ObstaclePlacement place_obstacle(const ExportObstacle& obstacle,
                                 const ExportFrame::ObstaclePose& pose);

/// A camera in the usual interchange form: looking down local -z, with near and far clip planes.
struct ExportCamera {
  Affine transform;
  double near;
  double far;
};

ExportCamera export_camera(const visual::CameraPose& camera, const World& world);

}  // namespace shoal::io
