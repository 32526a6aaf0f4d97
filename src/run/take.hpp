#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "io/checkpoint/checkpoint.hpp"
#include "run/report.hpp"
#include "run/request.hpp"

namespace shoal::core {

/// How a front end follows a take.
struct TakeObserver {
  /// A warning, or a fact that the user should know.
  std::function<void(const std::string&)> tell = [](const std::string&) {};
  /// How large the outputs will be.
  std::function<void(const std::string&)> announce = [](const std::string&) {};
  /// Called once all input is accepted, and after each step. Returning false stops the take, with
  /// its files whole.
  std::function<bool(std::int64_t done, std::int64_t total)> go_on =
      [](std::int64_t, std::int64_t) { return true; };
  /// As in `StepHooks`. If it throws, the take ends with its files whole and its checkpoint
  /// saved, and throws that.
  std::function<void()> before_step;
};

/// Loads a scene, runs it and feeds the outputs. Bad input throws `InputError` before the first
/// step and before any file is changed. A later failure throws `Error`.
Report run_take(TakeRequest request, const TakeObserver& observer = {});

/// The same from where a simulation stands, so the request's scene and overrides are not read.
/// If it has just been loaded from a checkpoint, the outputs go on from that. Its state is not
/// read.
Report run_take(Simulation& simulation, const Checkpoint* resumed, const TakeRequest& request,
                const TakeObserver& observer);

}  // namespace shoal::core
