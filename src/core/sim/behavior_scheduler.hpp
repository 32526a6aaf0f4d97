#pragma once

#include <vector>

#include "core/model/step/step_input.hpp"
#include "core/sim/obstacle_animator.hpp"

namespace shoal::core {

using AssetFinder = std::function<LawAssets(const Behavior&)>;

/// Decides which behaviors are active in each step, and evaluates their keyframes and targets. An
/// instance serves one model.
class BehaviorScheduler {
 public:
  /// The input for the step that starts at `time`. Valid until the next call.
  StepInput& prepare_step(const Scene& scene, const Model& model, const ObstacleAnimator& animator,
                          double time, const AssetFinder& find_assets);
  [[nodiscard]] const StepInput& last_input() const { return input_; }

 private:
  std::vector<LawData> laws_;  ///< by behavior; used only for time-varying ones
  StepInput input_;
};

}  // namespace shoal::core
