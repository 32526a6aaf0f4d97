#pragma once

#include <filesystem>
#include <functional>

#include "io/export/moment.hpp"
#include "io/export/props.hpp"
#include "io/export/frame_format.hpp"

namespace shoal::core {

/// The input of a SceneFormat writer: a whole run.
struct Delivery {
  const Scene& scene;
  const Model& model;
  const Workers& workers;
  const Scenery& scenery;  ///< each mesh reduced by `finest_lod`
  const std::vector<Prop>& props;
  Convention convention;
  std::size_t poses;  ///< per animated mesh
  double aspect;      ///< of the camera's image
  std::filesystem::path path;
  /// The path of a texture, for formats that store textures as separate files.
  std::function<std::filesystem::path(std::size_t number)> texture_path;
  /// Visits each frame in order; there is at least one. May be called more than once.
  std::function<void(const std::function<void(const Moment&)>&)> play;
};

/// A file format that holds a whole run: agents, obstacles and camera. The sizes are estimates.
struct SceneFormat {
  std::string_view extension;
  void (*write)(ByteSink& file, const Delivery& delivery);
  Bulk bulk;
  double figure_vertex_bytes;  ///< for each pose
  double set_triangle_bytes;
  double entry_bytes;  ///< for each agent that ever lives
};

extern const SceneFormat kUsdFormat;
extern const SceneFormat kGlbFormat;

/// A GLB has one node per agent, and other programs become very slow beyond this many.
inline constexpr std::size_t kMostGlbAgents = 10'000;
inline constexpr double kLargestGlb = UINT32_MAX;

}  // namespace shoal::core
