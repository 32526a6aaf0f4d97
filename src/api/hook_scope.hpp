#pragma once

#include "core/sim/frame_clock.hpp"
#include "layers.hpp"

namespace shoal::api {

/// Gives a clock its hooks for the length of one call.
class HookScope {
 public:
  HookScope(FrameClock& clock, const StepHooks& hooks) : clock_(clock) { clock.hooks = hooks; }
  HookScope(const HookScope&) = delete;
  HookScope& operator=(const HookScope&) = delete;
  ~HookScope() { clock_.hooks = {}; }

 private:
  FrameClock& clock_;
};

}  // namespace shoal::api
