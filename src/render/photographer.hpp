#pragma once

#include "core/sim/playhead.hpp"
#include "render/renderer.hpp"
#include "visual/isosurface/mesher.hpp"

namespace shoal::core {

/// Renders single images of a simulation with the scene's camera. Any scene edit invalidates it,
/// except moving an obstacle or a target.
class Photographer {
 public:
  Photographer(const Simulation& simulation, const RenderAssetLoader& loader, ImageSize size);

  /// The camera and trails advance only with the frames that are rendered.
  Image shoot(const Playhead& playhead);
  [[nodiscard]] bool is_transparent() const { return scenery_.look.is_transparent; }

 private:
  const Simulation& simulation_;
  Scenery scenery_;
  Mesher mesher_;
  Renderer renderer_;
};

}  // namespace shoal::core
