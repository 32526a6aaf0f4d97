#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "visual/mesh/figure.hpp"
#include "core/model/node_motion.hpp"
#include "visual/render_asset_loader.hpp"
#include "core/base/parallel.hpp"
#include "core/model/look.hpp"
#include "core/scene/set_keys.hpp"

namespace shoal::core {

/// The meshes, colors, sky and camera animation that rendering needs but simulation does not.
/// Loading them needs no GPU.
struct Scenery {
  static constexpr std::size_t kMostFigures = 64;

  /// How one species is drawn.
  struct Costume {
    int figure = -1;  ///< index into `meshes`, or -1 for dots
    Color color{};
    bool recolors = false;   ///< the agent's color replaces the mesh's own
    bool is_meshed = false;  ///< drawn as an isosurface, not as single agents
  };

  /// Throws InputError for an invalid model, sky or motion file.
  Scenery(const Scene& scene, const Model& model, const RenderAssetLoader& loader,
          const Workers& workers);

  /// Updates the species' colors from a scene with the same species and meshes.
  void recolor(const Scene& scene, const Model& model);

  Look look;
  std::vector<Figure> figures;
  std::vector<Costume> costumes;  ///< by species
  bool has_skins = false;
  bool has_lamp = false;
  /// Obstacles from this index on cast no shadows, so moving them does not redraw the shadow map.
  std::size_t first_shadowless = SIZE_MAX;
  std::optional<Panorama> sky;
  std::shared_ptr<const NodeMotion> camera_motion;
  std::vector<std::string> descriptions;  ///< human-readable, of the models loaded from files
};

/// An [[obstacle]]'s finish and color, with defaults resolved. A hidden one has no color.
Finish finish_of(const Table& obstacle);
Color color_of(const Table& obstacle, Finish finish);

}  // namespace shoal::core
