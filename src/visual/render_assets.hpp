#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/thread_pool.hpp"
#include "core/model/compile/look_config.hpp"
#include "core/model/node_motion.hpp"
#include "core/scene/obstacle_keys.hpp"
#include "visual/mesh/animated_mesh.hpp"
#include "visual/mesh/clip_table.hpp"
#include "visual/render_asset_loader.hpp"

namespace shoal::visual {

/// The meshes, colors, sky and camera animation that rendering needs but simulation does not.
/// Loading them needs no GPU.
struct RenderAssets {
  static constexpr std::size_t kMaxMeshes = 64;

  /// How one species is drawn.
  struct SpeciesMaterial {
    int mesh = -1;  ///< index into `meshes`, or -1 for dots
    Color color{};
    bool overrides_color = false;  ///< the agent's color replaces the mesh's own
    bool in_isosurface = false;    ///< drawn as an isosurface, not as single agents
    Color second_color{};          ///< each agent has its own mix of the two
    double tint = 0;
    ClipBlend::ClipTable clips{};
    std::optional<double> own_length;  ///< replaces the species' `length`
  };

  /// Equal for scenes whose assets differ at most in what `update_colors` sets.
  static std::string meshes_key(const Scene& scene, const Model& model);

  /// The same for the agents' meshes and the camera's motion, with no regard to the obstacles.
  static std::string models_key(const Scene& scene, const Model& model);

  /// Throws InputError for an invalid model, sky or motion file.
  RenderAssets(const Scene& scene, const Model& model, const RenderAssetLoader& loader,
               const ThreadPool& workers);

  /// Updates the species' colors from a scene with the same species and meshes.
  void update_colors(const Scene& scene, const Model& model);

  /// What was repaired or left out in the models, and a camera motion that never plays. A run may
  /// have an `end_time` that is later than its scene's duration.
  [[nodiscard]] std::vector<std::string> warnings(const Scene& scene, const Model& model,
                                                  double end_time = 0) const;

  LookConfig look;
  std::vector<AnimatedMesh> meshes;
  std::vector<SpeciesMaterial> materials;  ///< by species
  /// By obstacle index, for those that show their file's materials.
  std::map<std::size_t, std::shared_ptr<const TexturedMesh>> textured_obstacles;
  bool has_isosurfaces = false;
  bool has_spotlight = false;
  /// Obstacles from this index on cast no shadows, so moving them does not redraw the shadow map.
  std::size_t first_shadowless = SIZE_MAX;
  std::optional<Panorama> sky;
  std::shared_ptr<const NodeMotion> camera_motion;
  std::vector<std::string> descriptions;  ///< human-readable, of the models loaded from files

 private:
  void set_playback(const Scene& scene, const Model& model);
  void load_textured_obstacles(const Scene& scene, const RenderAssetLoader& loader);

  std::vector<std::string> obstacle_warnings_;
};

/// An [[obstacle]]'s finish and color, with defaults resolved. A hidden one has no color.
Finish finish_of(const Table& obstacle);
Color color_of(const Table& obstacle, Finish finish);

}  // namespace shoal::visual
