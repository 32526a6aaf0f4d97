#pragma once

#include <chrono>
#include <optional>

#include "api/access.hpp"
#include "bindings/bindings.hpp"
#include "io/checkpoint/checkpoint.hpp"

namespace shoal::python {

/// The native object behind `shoal.Simulation`.
struct Running {
  [[nodiscard]] core::Simulation& engine() const { return core::Access::inside(simulation).engine; }
  [[nodiscard]] core::Playhead& playhead() const {
    return core::Access::inside(simulation).playhead;
  }

  Simulation simulation;
  std::optional<core::Checkpoint> origin;  ///< without its agents
};

using Hook = std::optional<nb::callable>;

/// Releases the GIL for its lifetime, and installs `FrameClock` hooks that call back into Python
/// between steps.
class Stepping {
 public:
  /// `poll` may raise to stop the run. It is rate-limited, since acquiring the GIL can be slow.
  Stepping(core::Playhead& playhead, nb::handle poll, const Hook& before_step)
      : playhead_(playhead) {
    playhead.hooks.poll = [this, poll] {
      if (Clock::now() < next_poll_) return;
      call(poll);
      next_poll_ = Clock::now() + kPollEvery;
    };
    if (before_step)
      playhead.hooks.before_step = [this, hook = nb::handle(*before_step)] { call(hook); };
  }
  Stepping(const Stepping&) = delete;
  Stepping& operator=(const Stepping&) = delete;
  ~Stepping() {
    playhead_.hooks = {};
    playhead_.note_change();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kPollEvery{50};

  void call(nb::handle function) {
    playhead_.note_change();
    const nb::gil_scoped_acquire locked;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    function();
  }

  core::Playhead& playhead_;
  Clock::time_point next_poll_ = Clock::now() + kPollEvery;
  nb::gil_scoped_release unlocked_;
};

using Unlocked = nb::call_guard<nb::gil_scoped_release>;

}  // namespace shoal::python
