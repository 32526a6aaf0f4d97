#include "render/picture.hpp"

#include "core/sim/frame_sampler.hpp"
#include "io/file_loader.hpp"
#include "render/renderer.hpp"
#include "visual/isosurface/isosurface_mesher.hpp"

namespace shoal::core::test {

Color Picture::color(int x, int y) const {
  const std::uint8_t* pixel = &image.rgba[4 * (y * image.width + x)];
  return {pixel[0], pixel[1], pixel[2]};
}

PixelRegion Picture::where(const std::function<bool(int, int)>& passes) const {
  PixelRegion region;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      if (!passes(x, y)) continue;
      ++region.count;
      region.x += (x + 0.5 - region.x) / region.count;
      region.y += (y + 0.5 - region.y) / region.count;
      region.left = std::min(region.left, x);
      region.right = std::max(region.right, x + 1);
      region.top = std::min(region.top, y);
      region.bottom = y + 1;
    }
  }
  return region;
}

PixelRegion Picture::covered() const {
  return where([&](int x, int y) { return alpha(x, y) >= 127; });
}

void for_each_frame(Simulation& simulation, double seconds,
                    const std::function<void(Frame&)>& visit) {
  FrameSampler sampler(simulation);
  Frame frame;
  while (simulation.model().timing.time_of_frame(sampler.next_frame()) < seconds + 1e-9) {
    while (!sampler.is_due()) {
      sampler.before_step();
      simulation.run(sampler.batchable_steps());
    }
    sampler.sample_on_device(frame);
    visit(frame);
  }
}

Picture render_picture(Simulation& simulation, double seconds, ImageSize size,
                       const std::function<void(Frame&)>& edit) {
  const visual::RenderAssets assets(simulation.scene(), simulation.model(), io::file_loader(),
                                    simulation.workers());
  render::Renderer renderer(simulation.scene(), simulation.model(), assets, size,
                            simulation.workers());
  const visual::IsosurfaceMesher mesher(simulation.scene(), simulation.model(),
                                        simulation.workers());
  Picture picture;
  for_each_frame(simulation, seconds, [&](Frame& frame) {
    if (edit) edit(frame);
    renderer.update(frame);
    if (frame.time > seconds - 1e-9) renderer.draw(frame, mesher.mesh(frame), picture.image);
  });
  return picture;
}

Picture render_picture(const Scene& scene, const std::vector<Agent>& agents,
                       const std::function<void(Frame&)>& edit) {
  return render_picture(*started(scene, agents), 0, {200, 100}, edit);
}

bool is_mostly(Color color, std::size_t channel) {
  return color[channel] > 40 + std::max(color[(channel + 1) % 3], color[(channel + 2) % 3]);
}

}  // namespace shoal::core::test
