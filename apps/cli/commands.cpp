#include "cli/commands.hpp"

#include <fmt/core.h>

#include <atomic>
#include <csignal>
#include <cstdio>

#include "base/text.hpp"
#include "cli/progress_bar.hpp"
#include "take/take.hpp"

namespace shoal::cli {
namespace {

std::atomic<bool> stop_wanted = false;

/// From now on, Ctrl-C or SIGTERM ends the take after the present step.
void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) { stop_wanted = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", core::format_count(count), noun, count == 1 ? "" : "s");
}

void print_summary(const core::Report& report) {
  const double agent_steps =
      static_cast<double>(report.agents) * static_cast<double>(report.steps_run);
  fmt::print("{}, {} in {:.3g} s", counted(report.agents, "agent"),
             counted(report.steps_run, "step"), report.step_seconds);
  if (agent_steps > 0) {
    fmt::print(": {:.3g} million agent-steps a second", agent_steps / report.step_seconds / 1e6);
  }
  fmt::print(" ({}, {}, {})\nstate hash {:016x}\n", report.backend, report.simd,
             counted(report.threads, "thread"), report.state_hash);
}

}  // namespace

void tell(std::string_view message) noexcept {
  static_cast<void>(
      std::fprintf(stderr, "%.*s\n", static_cast<int>(message.size()), message.data()));
}

ExitStatus run(const core::TakeRequest& request) {
  catch_interrupts();
  ProgressBar bar;
  const auto go_on = [&](std::int64_t done, std::int64_t total) {
    bar.show(done, total);
    return !stop_wanted;
  };
  const core::Report report = core::run_take(request, {.tell = tell, .go_on = go_on});
  bar.clear();
  print_summary(report);
  if (!report.interrupted) return kDone;

  tell(fmt::format("interrupted at step {}; the frames so far are whole", report.steps));
  if (!request.checkpoint.empty()) tell("to go on, add --resume " + request.checkpoint.string());
  return kInterrupted;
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

ExitStatus check(const std::string& name, const core::Overrides& overrides) {
  core::Scene scene = core::load_scene(name);
  core::apply(overrides, scene);
  core::Simulation simulation(std::move(scene), {});
  core::populate(simulation);

  const core::Model& model = simulation.model();
  for (const std::string& warning : model.warnings) tell("warning: " + warning);
  const std::int64_t steps = model.timing.steps_in(model.timing.duration);
  fmt::print("{} is valid: {} of {} species in {}D, {}, {}, {}\n", name,
             counted(simulation.state().size(), "agent"), model.species.size(),
             model.world.dimensions, counted(model.behaviors.size(), "behavior"),
             counted(steps, "step"), counted(model.timing.last_frame_by(steps) + 1, "frame"));
  return kDone;
}

}  // namespace shoal::cli
