#pragma once

#include <chrono>
#include <optional>

#include "bindings/bindings.hpp"

namespace shoal::python {

using Hook = std::optional<nb::callable>;

/// Hooks that call back into Python between steps, for a call that has released the GIL. `poll` may
/// raise to stop it, and is rate-limited, since acquiring the GIL can be slow.
inline StepHooks python_hooks(nb::handle poll, const Hook& before_step = {}) {
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kPollInterval{50};
  static constexpr auto kCall = [](nb::handle function) {
    const nb::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    function();
  };
  StepHooks hooks;
  hooks.poll = [poll, next = Clock::now() + kPollInterval]() mutable {
    if (Clock::now() < next) return;
    kCall(poll);
    next = Clock::now() + kPollInterval;
  };
  if (before_step) hooks.before_step = [hook = nb::handle(*before_step)] { kCall(hook); };
  return hooks;
}

}  // namespace shoal::python
