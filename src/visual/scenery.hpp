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

/// All that pictures of a scene need and its motion does not. Loading it takes no driver.
struct Scenery {
  static constexpr std::size_t kMostFigures = 64;

  struct Costume {
    int figure = -1;  ///< none for dots
    Color color{};
    bool recolors = false;   ///< the figure's own colors give way to the agent's
    bool is_meshed = false;  ///< a skin is drawn in its place
  };

  /// Refuses a broken model, sky or motion.
  Scenery(const Scene& scene, const Model& model, const RenderAssetLoader& loader,
          const Workers& workers);

  /// Takes the species' colors anew, from a scene that has the same species and figures.
  void recolor(const Scene& scene, const Model& model);

  Look look;
  std::vector<Figure> figures;
  std::vector<Costume> costumes;  ///< by species
  bool has_skins = false;
  bool has_lamp = false;
  /// Obstacles from this place in the scene on throw no shadows, which each move would redraw.
  std::size_t first_shadowless = SIZE_MAX;
  std::optional<Panorama> sky;
  std::shared_ptr<const NodeMotion> camera_motion;
  std::vector<std::string> descriptions;  ///< of the models from files, for people to read
};

/// How an [[obstacle]] looks, with the defaults worked out. A hidden one has no color.
Finish finish_of(const Table& obstacle);
Color color_of(const Table& obstacle, Finish finish);

}  // namespace shoal::core
