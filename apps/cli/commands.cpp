#include "cli/commands.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "core/base/text.hpp"
#include "cli/interrupts.hpp"
#include "cli/progress_bar.hpp"
#include "gpu/device/catalog.hpp"
#include "io/import/import.hpp"
#include "core/scene/scene_reader.hpp"
#include "visual/scenery.hpp"
#include "visual/isosurface/mesher.hpp"
#include "run/outputs/picture_outputs.hpp"
#include "cli/spiral.hpp"
#include "run/take.hpp"
#include "api/host.hpp"
#include "io/file_loader.hpp"
#include "core/scene/overrides.hpp"
#include "core/scene/builtin.hpp"

namespace shoal::cli {
namespace {

using core::counted;

std::string summary_of(const core::Report& report) {
  std::string text = fmt::format("{}, {} in {:.3f} s", counted(report.agents, "agent"),
                                 counted(report.steps_run, "step"), report.step_seconds);
  const auto work = static_cast<double>(report.agent_steps);
  if (work > 0)
    text += fmt::format(": {:.3g} million agent-steps a second", work / report.step_seconds / 1e6);
  text += fmt::format(" ({}, {}, {})\n", report.backend, report.simd,
                      counted(report.threads, "thread"));
  if (report.frames_meshed > 0) {
    text += fmt::format("{} meshed in {:.3f} s\n", counted(report.frames_meshed, "frame"),
                        report.mesh_seconds);
  }
  if (report.pictures > 0) {
    text += fmt::format("{} drawn in {:.3f} s, by {}\n", counted(report.pictures, "picture"),
                        report.draw_seconds, report.draw_device);
  }
  return text + fmt::format("state hash {:016x}", report.state_hash);
}

bool writes_to_standard_output(const core::TakeRequest& request) {
  return request.report == "/dev/stdout" || request.measure == "/dev/stdout";
}

}  // namespace

void tell(std::string_view message) noexcept {
  static_cast<void>(
      std::fprintf(stderr, "%.*s\n", static_cast<int>(message.size()), message.data()));
}

ExitStatus run(const core::TakeRequest& request) {
  catch_interrupts();
  ProgressBar bar("step");
  const auto go_on = [&](std::int64_t done, std::int64_t total) {
    bar.show(done, total);
    return !stop_is_wanted();
  };
  const core::Report report =
      core::run_take(request, {.tell = tell, .announce = tell, .go_on = go_on});
  bar.clear();
  if (writes_to_standard_output(request) || report.interrupted) {
    tell(summary_of(report));
  } else {
    fmt::print("{}\n", summary_of(report));
  }
  if (!report.interrupted) return kDone;

  tell(fmt::format("interrupted at step {}; the frames so far are complete", report.steps));
  if (!request.checkpoint.empty()) tell("to continue, add --resume " + request.checkpoint.string());
  return kInterrupted;
}

ExitStatus explore(const core::ExploreRequest& request) {
  catch_interrupts();
  ProgressBar bar("run");
  const core::Exploration done =
      core::explore(request, [&](std::int64_t tried, std::int64_t total) {
        bar.show(tried, total);
        return !stop_is_wanted();
      });
  bar.clear();
  for (const std::string& line : done.lines) fmt::print("{}\n", line);
  if (stop_is_wanted()) {
    tell("interrupted; only the worlds that had passed their long run were written");
    return kInterrupted;
  }
  for (const std::string& warning : done.warnings) tell("warning: " + warning);
  return done.lines.empty() ? kFailed : kDone;
}

ExitStatus view(viewer::Request request, const std::optional<std::string>& size) {
  if (size) request.size = core::parse_size(*size);
  catch_interrupts();
  viewer::view(request, stop_is_wanted);
  return stop_is_wanted() ? kInterrupted : kDone;
}

ExitStatus draw_spiral(const SpiralRequest& request) {
  core::Table keys(core::keys_of<core::SpiralKeys>(), "spiral", "spiral");
  for (const auto& [name, text] : request.keys) {
    if (!text.empty()) keys.set(name, core::value_from_text(text, name, "--" + name), "--" + name);
  }
  if (request.out.empty()) return view({.spiral = keys}, request.size);
  const core::ImageSize size = request.size ? core::parse_size(*request.size) : core::ImageSize();
  for (const std::filesystem::path& path : request.out) core::write_spiral(keys, path, size);
  return kDone;
}

ExitStatus list_devices() {
  int number = 0;
  for (const core::gpu::DeviceFacts& device : core::gpu::list_devices()) {
    fmt::print(
        "{}  {}: {}, {}, {}\n", number++, device.name, device.kind,
        core::format_bytes(static_cast<double>(device.memory)),
        device.lack.empty() ? device.driver : fmt::format("unusable without {}", device.lack));
  }
  return kDone;
}

ExitStatus list_scenes() {
  for (const core::BuiltinScene& scene : core::builtin_scenes()) {
    fmt::print("{:<18}{}\n", scene.name, scene.summary());
  }
  return kDone;
}

ExitStatus print_scene(const std::string& name) {
  fmt::print("{}", core::builtin_scene(name).toml);
  return kDone;
}

ExitStatus print_imported(const std::string& file) {
  fmt::print("{}", core::import_scene(file));
  return kDone;
}

ExitStatus check(const std::string& name, const core::Overrides& overrides) {
  core::Scene scene = core::load_scene(name);
  core::apply(overrides, scene);
  core::Simulation simulation(std::move(scene), {}, core::native_host());
  simulation.start();
  const core::Scenery scenery(simulation.scene(), simulation.model(), core::file_loader(), simulation.workers());
  core::Mesher(simulation.scene(), simulation.model(), simulation.workers())
      .require_room(simulation.state());

  const core::Model& model = simulation.model();
  for (const std::string& warning : simulation.warnings()) tell("warning: " + warning);
  const std::int64_t steps = model.timing.steps_in(model.timing.duration);
  fmt::print(
      "{} is valid: {} of {} species in {}D, {}{}, {}, {}\n", name,
      counted(simulation.state().size(), "agent"), model.species.size(), model.world.dimensions,
      model.emitters.empty() ? "" : counted(model.emitters.size(), "emitter") + ", ",
      counted(std::ranges::count(model.behaviors, false, &core::Behavior::is_response), "behavior"),
      counted(steps, "step"), counted(model.timing.last_frame_by(steps) + 1, "frame"));
  for (const std::string& line : simulation.stage().describe_meshes()) fmt::print("{}\n", line);
  for (const std::string& line : scenery.descriptions) fmt::print("{}\n", line);
  return kDone;
}

}  // namespace shoal::cli
