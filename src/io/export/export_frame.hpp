#pragma once

#include <span>
#include <string>
#include <vector>

#include "visual/camera.hpp"
#include "visual/isosurface/isosurface.hpp"

namespace shoal::io {

/// Everything that a SceneFormat stores of one frame. Those files are laid out by attribute rather
/// than by frame, so these are serialized to disk until the run ends.
struct ExportFrame {
  /// The placement of an obstacle, or of one of its periodic images in a wrapping world.
  struct ObstaclePose {
    std::string name;
    std::uint32_t image = 0;
    Affine transform;
    Shape shape;  ///< its size may be keyframed; `mesh` is not stored
  };

  Frame frame;  ///< number, time and agents; headings are not stored
  visual::CameraPose camera;
  std::vector<ObstaclePose> obstacles;
  std::vector<visual::Isosurface> surfaces;  ///< one per SurfaceConfig, without the pointer to it
};

std::string serialize_export_frame(const Scene& scene, const Frame& frame,
                                   const visual::CameraPose& camera,
                                   std::span<const visual::Isosurface> surfaces);
/// Reuses the memory of `snapshot`.
void deserialize_export_frame(std::string_view bytes, ExportFrame& snapshot);

}  // namespace shoal::io
