#pragma once

#include <vector>

#include "core/sim/stage.hpp"
#include "core/model/state/cue.hpp"

namespace shoal::core {

/// Works out which behaviors act in each step, and with what numbers. It serves one model.
class Director {
 public:
  /// For the step that starts at `time`. It is valid until the next call.
  const Cue& cue(const Scene& scene, const Model& model, const Stage& stage, double time);
  [[nodiscard]] const Cue& last_cue() const { return cue_; }

 private:
  std::vector<LawData> laws_;  ///< by behavior, for those that vary
  Cue cue_;
};

}  // namespace shoal::core
