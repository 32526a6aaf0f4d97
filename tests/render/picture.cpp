#include "render/picture.hpp"

#include "io/file_loader.hpp"
#include "render/frame_renderer.hpp"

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
  const Timing& timing = simulation.model().timing;
  Frame frame;
  for (std::int64_t number = timing.first_frame_from(simulation.state_info().step);
       timing.time_of_frame(number) < seconds + 1e-9; ++number) {
    simulation.clock().run_to(number, frame);
    visit(frame);
  }
}

Picture render_picture(Simulation& simulation, double seconds, ImageSize size,
                       const std::function<void(Frame&)>& edit) {
  render::FrameRenderer renderer(simulation, io::file_loader(), size);
  Picture picture;
  for_each_frame(simulation, seconds, [&](Frame& frame) {
    if (edit) edit(frame);
    renderer.update(frame);
    if (frame.time > seconds - 1e-9) renderer.draw(frame, picture.image);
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
