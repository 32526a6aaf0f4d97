#pragma once

#include <chrono>
#include <optional>

#include "api/access.hpp"
#include "bindings/bindings.hpp"
#include "io/checkpoint/checkpoint_file.hpp"

namespace shoal::python {

/// The native object behind `shoal.Simulation`.
struct PySimulation {
  [[nodiscard]] core::Simulation& engine() const {
    return core::Access::impl_of(simulation).engine;
  }
  [[nodiscard]] core::FrameClock& clock() const { return engine().clock(); }

  Simulation simulation;
  std::optional<core::Checkpoint> loaded_from;  ///< without its agents
};

using Hook = std::optional<nb::callable>;

/// Releases the GIL for its lifetime, and installs `FrameClock` hooks that call back into Python
/// between steps.
class GilRelease {
 public:
  /// `poll` may raise to stop the run. It is rate-limited, since acquiring the GIL can be slow.
  GilRelease(core::FrameClock& clock, nb::handle poll, const Hook& before_step) : clock_(clock) {
    clock.hooks.poll = [this, poll] {
      if (Clock::now() < next_poll_) return;
      call(poll);
      next_poll_ = Clock::now() + kPollInterval;
    };
    if (before_step) clock.hooks.before_step = [hook = nb::handle(*before_step)] { call(hook); };
  }
  GilRelease(const GilRelease&) = delete;
  GilRelease& operator=(const GilRelease&) = delete;
  ~GilRelease() { clock_.hooks = {}; }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kPollInterval{50};

  static void call(nb::handle function) {
    const nb::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    function();
  }

  core::FrameClock& clock_;
  Clock::time_point next_poll_ = Clock::now() + kPollInterval;
  nb::gil_scoped_release gil_release_;
};

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

}  // namespace shoal::python
