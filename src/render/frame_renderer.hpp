#pragma once

#include "core/sim/frame_clock.hpp"
#include "render/renderer.hpp"
#include "visual/isosurface/isosurface_mesher.hpp"

namespace shoal::render {

/// Renders single images of a simulation with the scene's camera. Any scene edit invalidates it,
/// except moving an obstacle or a target.
class FrameRenderer {
 public:
  FrameRenderer(const Simulation& simulation, const visual::RenderAssetLoader& loader,
                ImageSize size);

  /// The camera and trails advance only with the frames that are rendered.
  Image render(const FrameClock& clock);
  [[nodiscard]] bool is_transparent() const { return assets_.look.is_transparent; }

 private:
  const Simulation& simulation_;
  visual::RenderAssets assets_;
  visual::IsosurfaceMesher mesher_;
  Renderer renderer_;
};

}  // namespace shoal::render
