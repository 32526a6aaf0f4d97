#pragma once

#include <filesystem>
#include <functional>

#include "io/export/export_frame.hpp"
#include "io/export/export_geometry.hpp"
#include "io/export/frame_format.hpp"

namespace shoal::io {

/// The input of a SceneFormat writer: a whole run.
struct ExportJob {
  const Scene& scene;
  const Model& model;
  const ThreadPool& workers;
  const visual::RenderAssets& assets;  ///< each mesh reduced by `finest_lod`
  const std::vector<ExportObstacle>& obstacles;
  ExportSpace space;
  std::size_t pose_count;  ///< per animated mesh
  double aspect;           ///< of the camera's image
  std::filesystem::path path;
  /// The path of a texture, for formats that store textures as separate files.
  std::function<std::filesystem::path(std::size_t number)> texture_path;
  /// Visits each frame in order; there is at least one. May be called more than once.
  std::function<void(const std::function<void(const ExportFrame&)>&)> for_each_frame;
};

/// A file format that holds a whole run: agents, obstacles and camera. The sizes are estimates.
struct SceneFormat {
  std::string_view extension;
  void (*write)(platform::ByteSink& file, const ExportJob& job);
  BytesPerItem bytes_per;
  double mesh_vertex_bytes;  ///< for each pose
  double obstacle_triangle_bytes;
  double entry_bytes;  ///< for each agent that ever lives
};

extern const SceneFormat kUsdFormat;
extern const SceneFormat kGlbFormat;
extern const SceneFormat kGsdFormat;

/// A GLB has one node per agent, and other programs become very slow beyond this many.
inline constexpr std::size_t kMaxGlbAgents = 10'000;
inline constexpr double kMaxGlbBytes = UINT32_MAX;

}  // namespace shoal::io
