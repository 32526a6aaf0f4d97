#include "render/photographer.hpp"

#include "core/sim/showing.hpp"

namespace shoal::core {

Photographer::Photographer(const Simulation& simulation, const RenderAssetLoader& loader, ImageSize size)
    : simulation_(simulation),
      scenery_(simulation.scene(), simulation.model(), loader, simulation.workers()),
      mesher_(simulation.scene(), simulation.model(), simulation.workers()),
      renderer_(simulation.scene(), simulation.model(), scenery_, size, simulation.workers(),
                simulation.options().device) {}

Image Photographer::shoot(const Playhead& playhead) {
  Frame frame{.number = simulation_.model().timing.last_frame_by(simulation_.tally().step)};
  playhead.hold(frame);
  std::vector<Skin> skins;
  if (mesher_.has_surfaces()) {
    Frame fetched;
    skins = mesher_.mesh(fetch(frame, {}, simulation_.model(), simulation_.workers(), fetched));
  }
  Image picture;
  renderer_.watch(frame);
  renderer_.draw(frame, skins, picture);
  return picture;
}

}  // namespace shoal::core
