#pragma once

#include <vector>

#include "core/sim/stage.hpp"
#include "core/model/state/cue.hpp"

namespace shoal::core {

/// Decides which behaviors are active in each step, and evaluates their keyframes and targets. An
/// instance serves one model.
class Director {
 public:
  /// The input for the step that starts at `time`. Valid until the next call.
  const Cue& cue(const Scene& scene, const Model& model, const Stage& stage, double time);
  [[nodiscard]] const Cue& last_cue() const { return cue_; }

 private:
  std::vector<LawData> laws_;  ///< by behavior; used only for time-varying ones
  Cue cue_;
};

}  // namespace shoal::core
