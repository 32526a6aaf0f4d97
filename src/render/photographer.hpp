#pragma once

#include "core/sim/playhead.hpp"
#include "render/renderer.hpp"
#include "visual/isosurface/mesher.hpp"

namespace shoal::core {

/// Takes single pictures of a simulation, with the scene's camera. It serves until a key of the
/// scene is edited, other than where an obstacle or a target stands.
class Photographer {
 public:
  Photographer(const Simulation& simulation, const RenderAssetLoader& loader, ImageSize size);

  /// The camera and any trails follow the moments that are shot.
  Image shoot(const Playhead& playhead);
  [[nodiscard]] bool is_transparent() const { return scenery_.look.is_transparent; }

 private:
  const Simulation& simulation_;
  Scenery scenery_;
  Mesher mesher_;
  Renderer renderer_;
};

}  // namespace shoal::core
