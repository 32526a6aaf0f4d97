#pragma once

#include <functional>

namespace shoal {

/// Callbacks between steps. Either may throw, which leaves the agents at a whole step.
struct StepHooks {
  /// Called before each step. It may read the agents, and call `accelerate`.
  std::function<void()> before_step;
  /// Called before each step, or before each batch of steps on the GPU.
  std::function<void()> poll;
};

}  // namespace shoal
