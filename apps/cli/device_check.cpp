#include "cli/device_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>

#include "api/native_host.hpp"
#include "core/base/text.hpp"
#include "core/scene/overrides.hpp"
#include "core/scene/scene_reader.hpp"
#include "core/sim/simulation.hpp"
#include "gpu/device/enumerate.hpp"

namespace shoal::cli {
namespace {

struct CheckCase {
  std::string_view label;
  std::string scene;
  std::optional<std::int64_t> agents;  ///< on a GPU; none keeps the scene's own
  std::vector<std::string> assignments;
  /// The most that an agent's velocity may differ from `cpu`'s, over the RMS change in a step.
  double tolerance = 1e-3;
};

std::vector<CheckCase> check_cases() {
  constexpr std::int64_t kMillion = 1'000'000;
  return {{"flock", "bench-flock-3d", kMillion / 10},
          {"flock", "bench-flock-3d", kMillion},
          {"life", "bench-life-3d", kMillion},
          {"life with 33 neighbors", "bench-life-3d", kMillion, {"behavior.life.radius=0.87"}},
          {"flock with neighbors = 7", "bench-flock-3d", kMillion, {"behavior.flock.neighbors=7"}},
          {"repel", "bench-repel-2d", kMillion / 10, {}, 1e-2},
          {"murmuration", "murmuration", 20'000},
          {"reef", "reef"}};
}

/// The rest have a neighbor within rounding of a cutoff, or graze a surface.
constexpr double kMinAgreement = 0.995;
/// A software driver is thousands of times slower, so it gets this many times fewer agents.
constexpr std::int64_t kSoftwareDivisor = 100;
constexpr std::int64_t kSettlingSteps = 5;
constexpr std::int64_t kRepeatedSteps = 3;
constexpr double kTimingSeconds = 1;

Frame agents_of(const Simulation& simulation) {
  Frame frame;
  capture(simulation.state(), simulation.model(), simulation.workers(), frame);
  return frame;
}

/// The fraction of the agents whose velocities after one step agree. Those that die are left out.
double agreement(const Frame& before, const Frame& expected, const Frame& found, double tolerance) {
  if (found.id != expected.id) return 0;
  const auto squared_difference = [](Vec3 a, Vec3 b) {
    return dot(to_vec3d(a) - to_vec3d(b), to_vec3d(a) - to_vec3d(b));
  };
  const auto count = static_cast<double>(expected.size());
  double mean_square = 0;
  for (std::size_t i = 0, old = 0; i < expected.size(); ++i) {
    while (before.id[old] != expected.id[i]) ++old;
    mean_square += squared_difference(expected.velocity[i], before.velocity[old]) / count;
  }
  double agreeing = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (squared_difference(found.velocity[i], expected.velocity[i]) <=
        tolerance * tolerance * mean_square)
      ++agreeing;
  }
  return agreeing / count;
}

/// Returns the seconds per step. The steps are few, so that the agents stay as they were placed.
double time_steps(Simulation& simulation, std::int64_t& steps) {
  constexpr std::int64_t kMaxSteps = 100;
  const auto start = std::chrono::steady_clock::now();
  std::chrono::duration<double> elapsed{};
  for (steps = 0; steps < kMaxSteps && elapsed.count() < kTimingSeconds;) {
    steps += simulation.run_batch(kMaxSteps - steps);
    elapsed = std::chrono::steady_clock::now() - start;
  }
  return elapsed.count() / static_cast<double>(steps);
}

void print_times(Simulation& on_gpu, Simulation& on_cpu) {
  std::map<std::string, double> before = on_gpu.backend().pass_seconds();
  const std::uint64_t pairs_before = on_gpu.backend().pairs_examined();
  std::int64_t steps = 0;
  const double seconds = time_steps(on_gpu, steps);
  const auto count = static_cast<double>(steps);
  const auto print = [](std::string_view name, double time) {
    fmt::print("  {:<28}{:>10.3f} ms\n", name, 1e3 * time);
  };
  for (const auto& [name, total] : on_gpu.backend().pass_seconds()) {
    if (total > before[name]) print(name, (total - before[name]) / count);
  }
  print("the whole step", seconds);
  print(fmt::format("cpu, with {}", pluralize(on_cpu.workers().threads(), "thread")),
        time_steps(on_cpu, steps));
  fmt::print("  {:.0f} pairs for each agent\n",
             static_cast<double>(on_gpu.backend().pairs_examined() - pairs_before) / count /
                 static_cast<double>(on_gpu.state_info().size));
}

bool run_case(const CheckCase& check, const std::string& device, bool is_software) {
  Overrides overrides{.assignments = check.assignments, .agents = check.agents};
  overrides.assignments.emplace_back("time.warmup=0");
  if (overrides.agents && is_software) *overrides.agents /= kSoftwareDivisor;
  Scene scene = api::load_scene(check.scene);
  apply(overrides, scene);

  Simulation on_cpu(scene, {}, api::native_host());
  on_cpu.start();
  on_cpu.run(kSettlingSteps);
  const State start = on_cpu.state();
  const Frame before = agents_of(on_cpu);
  on_cpu.step();

  const Options options{.backend = "gpu", .device = device};
  const auto hash_of_another_run = [&] {
    Simulation again(scene, options, api::native_host());
    again.start(start);
    again.run(1 + kRepeatedSteps);
    return again.hash();
  };
  const std::uint64_t hash = hash_of_another_run();
  Simulation on_gpu(scene, options, api::native_host());
  on_gpu.start(start);
  on_gpu.step();
  const double fraction = agreement(before, agents_of(on_cpu), agents_of(on_gpu), check.tolerance);
  on_gpu.run(kRepeatedSteps);
  const bool repeats = on_gpu.hash() == hash;

  const bool passes = fraction >= kMinAgreement && repeats;
  fmt::print("\n{}, {}: {}. {:.2f}% agree with cpu, and a second run {}\n", check.label,
             pluralize(before.size(), "agent"), passes ? "passed" : "FAILED", 100 * fraction,
             repeats ? "is identical" : "differs");
  print_times(on_gpu, on_cpu);
  static_cast<void>(std::fflush(stdout));
  return passes;
}

}  // namespace

bool check_device(const std::string& device) {
  const gpu::DeviceInfo info = gpu::choose_device(device, gpu::DeviceUse::kCompute);
  fmt::print("{}: {}, {}\n", info.name, info.kind, info.driver);
  if (info.is_software) {
    fmt::print("This is software, so its times say nothing of a GPU's. {}.\n",
               gpu::kContainerAdvice);
  }
  const auto failures = std::ranges::count_if(check_cases(), [&](const CheckCase& check) {
    return !run_case(check, device, info.is_software);
  });
  fmt::print("\n{}\n",
             failures == 0 ? "all checks passed" : pluralize(failures, "check") + " failed");
  return failures == 0;
}

}  // namespace shoal::cli
