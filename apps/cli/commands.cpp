#include "cli/commands.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "api/native_host.hpp"
#include "cli/interrupts.hpp"
#include "cli/progress_bar.hpp"
#include "cli/spiral.hpp"
#include "core/base/text.hpp"
#include "core/scene/builtin_scenes.hpp"
#include "core/scene/overrides.hpp"
#include "core/scene/scene_reader.hpp"
#include "gpu/device/enumerate.hpp"
#include "io/file_loader.hpp"
#include "io/import/import.hpp"
#include "run/outputs/image_outputs.hpp"
#include "run/run.hpp"
#include "visual/isosurface/isosurface_mesher.hpp"
#include "visual/render_assets.hpp"

namespace shoal::cli {
namespace {

std::string format_summary(const run::RunReport& report) {
  std::string text = fmt::format("{}, {} in {:.3f} s", pluralize(report.agents, "agent"),
                                 pluralize(report.steps_run, "step"), report.step_seconds);
  const auto agent_steps = static_cast<double>(report.agent_steps);
  if (agent_steps > 0)
    text += fmt::format(": {:.3g} million agent-steps a second",
                        agent_steps / report.step_seconds / 1e6);
  text += fmt::format(" ({}, {}, {})\n", report.backend, report.simd,
                      pluralize(report.threads, "thread"));
  if (report.frames_meshed > 0) {
    text += fmt::format("{} meshed in {:.3f} s\n", pluralize(report.frames_meshed, "frame"),
                        report.mesh_seconds);
  }
  if (report.pictures > 0) {
    text += fmt::format("{} drawn in {:.3f} s, by {}\n", pluralize(report.pictures, "picture"),
                        report.draw_seconds, report.draw_device);
  }
  return text + fmt::format("state hash {:016x}", report.state_hash);
}

bool writes_to_standard_output(const run::RunRequest& request) {
  return request.report == "/dev/stdout" || request.measure == "/dev/stdout";
}

}  // namespace

void print_message(std::string_view message) noexcept {
  static_cast<void>(
      std::fprintf(stderr, "%.*s\n", static_cast<int>(message.size()), message.data()));
}

ExitStatus run(const run::RunRequest& request) {
  install_interrupt_handlers();
  ProgressBar bar("step");
  const auto on_progress = [&](std::int64_t done, std::int64_t total) {
    bar.show(done, total);
    return !stop_requested();
  };
  const auto on_size_estimate = [&](std::string_view sizes) {
    bar.clear();
    print_message(sizes);
  };
  const run::RunReport report = run::run_scene(request, {.on_message = print_message,
                                                         .on_size_estimate = on_size_estimate,
                                                         .on_progress = on_progress});
  bar.clear();
  if (writes_to_standard_output(request) || report.interrupted) {
    print_message(format_summary(report));
  } else {
    fmt::print("{}\n", format_summary(report));
  }
  if (!report.interrupted) return kSuccess;

  print_message(
      fmt::format("interrupted at step {}; the frames so far are complete", report.steps));
  if (!request.checkpoint.empty())
    print_message("to continue, add --resume " + request.checkpoint.string());
  return kInterrupted;
}

ExitStatus explore(const ExploreRequest& request) {
  install_interrupt_handlers();
  ProgressBar bar("run");
  const ExploreReport done = explore(request, [&](std::int64_t tried, std::int64_t total) {
    bar.show(tried, total);
    return !stop_requested();
  });
  bar.clear();
  for (const std::string& line : done.lines) fmt::print("{}\n", line);
  if (stop_requested()) {
    print_message("interrupted; only the worlds that had passed their long run were written");
    return kInterrupted;
  }
  for (const std::string& warning : done.warnings) print_message("warning: " + warning);
  return done.lines.empty() ? kFailure : kSuccess;
}

ExitStatus view(viewer::ViewRequest request, const std::optional<std::string>& size) {
  if (size) request.size = run::parse_size(*size);
  install_interrupt_handlers();
  viewer::view(request, stop_requested);
  return stop_requested() ? kInterrupted : kSuccess;
}

ExitStatus draw_spiral(const SpiralRequest& request) {
  Table keys(keys_of<SpiralKeys>(), "spiral", "spiral");
  for (const auto& [name, text] : request.keys) {
    if (!text.empty()) keys.set(name, value_from_text(text, name, "--" + name), "--" + name);
  }
  if (request.out.empty()) return view({.spiral = keys}, request.size);
  const ImageSize size = request.size ? run::parse_size(*request.size) : ImageSize();
  for (const std::filesystem::path& path : request.out)
    write_spiral(keys, path, size,
                 {request.from_turn, request.seconds.value_or(SpiralFilm().seconds)});
  return stop_requested() ? kInterrupted : kSuccess;
}

ExitStatus list_devices() {
  int number = 0;
  for (const gpu::DeviceInfo& device : gpu::list_devices()) {
    std::string state = device.driver;
    if (!device.missing_for_compute.empty()) {
      state = fmt::format("unusable without {}", device.missing_for_compute);
    } else if (!device.missing_for_drawing.empty()) {
      state += fmt::format("; cannot draw without {}", device.missing_for_drawing);
    }
    fmt::print("{}  {}: {}, {}, {}\n", number++, device.name, device.kind,
               format_bytes(static_cast<double>(device.memory)), state);
  }
  return kSuccess;
}

ExitStatus list_scenes() {
  for (const SceneTheme& theme : scene_themes()) {
    for (const std::string_view name : theme.names)
      fmt::print("{:<18}{}\n", name, builtin_scene(name).summary());
  }
  return kSuccess;
}

ExitStatus print_scene(const std::string& name) {
  fmt::print("{}", builtin_scene(name).toml);
  return kSuccess;
}

ExitStatus print_imported(const std::string& file) {
  fmt::print("{}", io::import_scene(file));
  return kSuccess;
}

ExitStatus check(const std::string& name, const Overrides& overrides) {
  Scene scene = api::load_scene(name);
  apply(overrides, scene);
  Simulation simulation(std::move(scene), {}, api::native_host());
  simulation.start();
  const visual::RenderAssets assets(simulation.scene(), simulation.model(), io::file_loader(),
                                    simulation.workers());
  visual::IsosurfaceMesher(simulation.scene(), simulation.model(), simulation.workers())
      .check_limits(simulation.state());

  const Model& model = simulation.model();
  for (const std::string& warning : simulation.warnings()) print_message("warning: " + warning);
  for (const std::string& warning : assets.warnings(simulation.scene(), model))
    print_message("warning: " + warning);
  const std::int64_t steps = model.timing.steps_in(model.timing.duration);
  fmt::print(
      "{} is valid: {} of {} species in {}D, {}{}, {}, {}\n", name,
      pluralize(simulation.state().size(), "agent"), model.species.size(), model.world.dimensions,
      model.emitters.empty() ? "" : pluralize(model.emitters.size(), "emitter") + ", ",
      pluralize(std::ranges::count(model.behaviors, false, &Behavior::is_auxiliary), "behavior"),
      pluralize(steps, "step"), pluralize(model.timing.last_frame_by(steps) + 1, "frame"));
  for (const std::string& line : simulation.animator().describe_meshes()) fmt::print("{}\n", line);
  for (const std::string& line : assets.descriptions) fmt::print("{}\n", line);
  return kSuccess;
}

}  // namespace shoal::cli
