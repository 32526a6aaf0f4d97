#include "render/picture.hpp"

#include "core/sim/frame_sampler.hpp"
#include "render/renderer.hpp"
#include "visual/isosurface/mesher.hpp"
#include "io/file_loader.hpp"

namespace shoal::core::test {

Color Picture::color(int x, int y) const {
  const std::uint8_t* pixel = &image.rgba[4 * (y * image.width + x)];
  return {pixel[0], pixel[1], pixel[2]};
}

Patch Picture::where(const std::function<bool(int, int)>& passes) const {
  Patch patch;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      if (!passes(x, y)) continue;
      ++patch.count;
      patch.x += (x + 0.5 - patch.x) / patch.count;
      patch.y += (y + 0.5 - patch.y) / patch.count;
      patch.left = std::min(patch.left, x);
      patch.right = std::max(patch.right, x + 1);
      patch.top = std::min(patch.top, y);
      patch.bottom = y + 1;
    }
  }
  return patch;
}

Patch Picture::covered() const {
  return where([&](int x, int y) { return alpha(x, y) >= 127; });
}

void play(Simulation& simulation, double seconds, const std::function<void(Frame&)>& visit) {
  FrameSampler sampler(simulation);
  Frame frame;
  while (simulation.model().timing.time_of_frame(sampler.next_frame()) < seconds + 1e-9) {
    while (!sampler.is_due()) {
      sampler.before_step();
      simulation.run(sampler.free_steps());
    }
    sampler.hold(frame);
    visit(frame);
  }
}

Picture picture_of(Simulation& simulation, double seconds, ImageSize size,
                   const std::function<void(Frame&)>& edit) {
  const Scenery scenery(simulation.scene(), simulation.model(), file_loader(), simulation.workers());
  Renderer renderer(simulation.scene(), simulation.model(), scenery, size, simulation.workers());
  const Mesher mesher(simulation.scene(), simulation.model(), simulation.workers());
  Picture picture;
  play(simulation, seconds, [&](Frame& frame) {
    if (edit) edit(frame);
    renderer.watch(frame);
    if (frame.time > seconds - 1e-9) renderer.draw(frame, mesher.mesh(frame), picture.image);
  });
  return picture;
}

Picture picture_of(const Scene& scene, const std::vector<Agent>& agents,
                   const std::function<void(Frame&)>& edit) {
  return picture_of(*started(scene, agents), 0, {200, 100}, edit);
}

bool is_mostly(Color color, std::size_t channel) {
  return color[channel] > 40 + std::max(color[(channel + 1) % 3], color[(channel + 2) % 3]);
}

}  // namespace shoal::core::test
