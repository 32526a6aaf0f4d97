#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "core/sim/simulation.hpp"
#include "io/checkpoint/checkpoint_file.hpp"
#include "run/run_report.hpp"
#include "run/run_request.hpp"

namespace shoal::run {

/// Callbacks through which a front end follows a run.
struct RunObserver {
  /// A warning, or a fact that the user should know.
  std::function<void(const std::string&)> on_message = [](const std::string&) {};
  /// The estimated size of the outputs.
  std::function<void(const std::string&)> on_size_estimate = [](const std::string&) {};
  /// Called once all input is accepted, and after each step. Returning false stops the run and
  /// leaves its files valid.
  std::function<bool(std::int64_t done, std::int64_t total)> on_progress =
      [](std::int64_t, std::int64_t) { return true; };
  /// As in `StepHooks`. If it throws, the run finalizes its files, saves its checkpoint and
  /// rethrows.
  std::function<void()> before_step;
};

/// Loads a scene, runs it and feeds the outputs. Bad input throws `InputError` before the first
/// step and before any file is changed. A later failure throws `Error`.
RunReport run_scene(RunRequest request, const RunObserver& observer = {});

/// Runs an existing simulation from its current step, ignoring the request's scene and overrides.
/// If it was just loaded from `resumed`, the outputs continue from there. `resumed->state` is
/// unused.
RunReport run_scene(Simulation& simulation, const Checkpoint* resumed, const RunRequest& request,
                    const RunObserver& observer);

}  // namespace shoal::run
