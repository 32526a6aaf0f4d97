#include "cli/spiral.hpp"

#include <algorithm>
#include <cmath>

#include "cli/interrupts.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/geometry/spiral.hpp"
#include "core/model/compile/compile.hpp"
#include "core/scene/scene_reader.hpp"
#include "io/file_loader.hpp"
#include "io/image/png_writer.hpp"
#include "io/image/video_writer.hpp"
#include "platform/output_file.hpp"
#include "render/frame_renderer.hpp"
#include "run/outputs/image_outputs.hpp"
#include "visual/diagram.hpp"

namespace shoal::cli {
namespace {

constexpr const char* kSpiralScene = R"(
  world = { dimensions = 2, size = 2.2, boundary = "open" }
  species = [{ count = 0, color = "#6fb7ff" }, { count = 0, color = "#ffc933" }]
  camera = { position = [2.2, 1.6, 2.5], look_at = [0, 0, 0] }
  look = { style = "dark", glow = 0.3 })";

void write_points_csv(const Frame& frame, const std::filesystem::path& path) {
  platform::OutputFile file(path);
  file.write("index,x,y,z,highlighted\n");
  for (std::size_t k = 0; k < frame.size(); ++k) {
    const Vec3 point = frame.position[k];
    file.write(fmt::format("{},{},{},{},{}\n", k, point.x, point.y, point.z, frame.species[k]));
  }
  file.commit();
}

void write_film(Table keys, const SpiralFilm& film, render::FrameRenderer& renderer,
                const std::filesystem::path& path, ImageSize size) {
  constexpr double kFps = 30;
  const Key key = keys_of<SpiralKeys>().turn;
  const double last = keys.number(key);
  const double first = film.first_turn.value_or(last - 0.02);
  if (!(film.seconds > 0 && film.seconds <= 3600))
    refuse("--seconds", "use a number above 0, and up to 3600");
  keys.set(key, first, "--from-turn");
  const auto frames = static_cast<std::int64_t>(std::ceil(kFps * film.seconds));
  io::VideoWriter video(path, {size, kFps, frames});
  for (std::int64_t frame = 0; frame < frames && !stop_requested(); ++frame) {
    const double left =
        std::max(1 - static_cast<double>(frame) /
                         (0.9 * static_cast<double>(std::max<std::int64_t>(frames - 1, 1))),
                 0.0);
    const double turn = last + left * left * (first - last);
    keys.set(key, turn, "--from-turn");
    Image image = renderer.render(SpiralDiagram(keys).frame);
    visual::Diagram caption;
    const double height = size.height / 36.0;
    visual::add_text(caption, fmt::format("turn {:.5f}", turn),
                     {1.5 * height, size.height - 2 * height}, height, {236, 240, 246});
    draw_diagram(caption, image);
    video.write(image);
  }
  video.commit();
}

}  // namespace

SpiralDiagram::SpiralDiagram(const Table& keys) : scene(parse_scene(kSpiralScene, "spiral")) {
  const auto& key = keys_of<SpiralKeys>();
  const int dimensions = keys.text(key.shape) == "disc" ? 2 : 3;
  const std::int64_t count = keys.integer(key.count);
  const std::int64_t every = keys.integer(key.every);
  const std::int64_t offset = keys.integer(key.offset);
  const SpiralParams params{keys.number(key.turn), keys.number(key.power)};
  for (std::int64_t k = 0; k < count; ++k) {
    frame.id.push_back(k);
    frame.species.push_back(every > 0 && k >= offset && (k - offset) % every == 0 ? 1 : 0);
    frame.position.push_back(to_vec3(spiral_point(k, count, dimensions, params)));
  }
  frame.velocity.resize(count);

  // With a negative power the radius is unbounded, so frame nine tenths of the points.
  const double view_radius = std::max(length(to_vec3d(frame.position[count / 10])), 1.0);
  const double radius = view_radius * std::min(0.2 * dimensions / std::sqrt(count), 0.04);
  scene.set("world.dimensions", dimensions, "spiral");
  scene.set("camera.zoom", 1 / view_radius, "spiral");
  scene.set("species.agent.radius", radius, "spiral");
  scene.set("species.agent2.radius", 1.3 * radius, "spiral");
}

void write_spiral(const Table& keys, const std::filesystem::path& path, ImageSize size,
                  const SpiralFilm& film) {
  const std::string extension = lower_case(path.extension().string());
  if (extension != ".csv" && !run::is_image_or_video(path)) {
    refuse(path.string(),
           "a spiral is written as .csv, .png, .mp4 or .gif; end its name in one of them");
  }
  platform::OutputFile::check_writable(path);
  const SpiralDiagram diagram(keys);
  if (extension == ".csv") return write_points_csv(diagram.frame, path);

  const ThreadPool workers;
  const Model model = compile(diagram.scene);
  render::FrameRenderer renderer(diagram.scene, model, io::file_loader(), workers, {size});
  if (extension != ".png") return write_film(keys, film, renderer, path, size);
  io::write_png(path, renderer.render(diagram.frame), false);
}

}  // namespace shoal::cli
