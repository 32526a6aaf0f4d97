// Times rendering and isosurface meshing on frames spread over a scene's duration. Takes a scene
// and a frame count, and prints the seconds per frame at 1280x720.
#include <fmt/core.h>

#include <chrono>

#include "api/native_host.hpp"
#include "core/scene/overrides.hpp"
#include "io/file_loader.hpp"
#include "render/frame_renderer.hpp"

namespace shoal::core {
namespace {

void time_frames(const std::string& name, const Overrides& overrides, std::int64_t frames) {
  Scene scene = api::load_scene(name);
  apply(overrides, scene);
  Simulation simulation(std::move(scene), {}, api::native_host());
  simulation.start();
  const Model& model = simulation.model();
  render::FrameRenderer renderer(simulation, io::file_loader(), {});

  const std::int64_t last =
      model.timing.last_frame_by(model.timing.steps_in(model.timing.duration));
  Frame frame;
  Image image;
  for (std::int64_t number = 0; number <= last; ++number) {
    simulation.clock().run_to(number, frame);
    const auto start = std::chrono::steady_clock::now();
    renderer.update(frame);
    if (frame.number % std::max<std::int64_t>(last / frames, 1) != 0) continue;
    renderer.draw(frame, image);
    fmt::print("{}\n",
               std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
}

}  // namespace
}  // namespace shoal::core

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: shoal_bench_drawing SCENE FRAMES [PATH=VALUE...]");
  shoal::core::time_frames(argv[1], {.assignments = {argv + 3, argv + argc}}, std::stoi(argv[2]));
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
  return 1;
}
