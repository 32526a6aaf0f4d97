#pragma once

#include <filesystem>
#include <functional>

#include "io/export/moment.hpp"
#include "io/export/props.hpp"
#include "io/export/frame_format.hpp"

namespace shoal::core {

/// A whole take, as the writer of a scene file is given it.
struct Delivery {
  const Scene& scene;
  const Model& model;
  const Workers& workers;
  const Scenery& scenery;  ///< with each figure as `finest_of` makes it
  const std::vector<Prop>& props;
  Convention convention;
  std::size_t poses;  ///< of each figure that moves
  double aspect;      ///< of the camera's picture
  std::filesystem::path path;
  /// Where a texture goes, if the format keeps them beside its file.
  std::function<std::filesystem::path(std::size_t number)> texture_path;
  /// Shows each moment in turn, of which there is one or more. It may be called again.
  std::function<void(const std::function<void(const Moment&)>&)> play;
};

/// A way to write a whole take: its animals, its set and its camera.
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

/// A GLB has a node for each agent, and other programs crawl with more.
inline constexpr std::size_t kMostGlbAgents = 10'000;
inline constexpr double kLargestGlb = UINT32_MAX;

}  // namespace shoal::core
