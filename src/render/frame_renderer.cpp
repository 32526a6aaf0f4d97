#include "render/frame_renderer.hpp"

#include "core/sim/frame_capture.hpp"

namespace shoal::render {

FrameRenderer::FrameRenderer(const Simulation& simulation, const visual::RenderAssetLoader& loader,
                             ImageSize size)
    : simulation_(simulation),
      assets_(simulation.scene(), simulation.model(), loader, simulation.workers()),
      mesher_(simulation.scene(), simulation.model(), simulation.workers()),
      renderer_(simulation.scene(), simulation.model(), assets_, size, simulation.workers(),
                simulation.options().device) {}

Image FrameRenderer::render(const FrameClock& clock) {
  Frame frame{.number = simulation_.model().timing.last_frame_by(simulation_.state_info().step)};
  clock.device_frame(frame);
  std::vector<visual::Isosurface> surfaces;
  if (mesher_.has_surfaces()) {
    Frame fetched;
    surfaces = mesher_.mesh(fetch(frame, {}, simulation_.model(), simulation_.workers(), fetched));
  }
  Image image;
  renderer_.update(frame);
  renderer_.draw(frame, surfaces, image);
  return image;
}

}  // namespace shoal::render
