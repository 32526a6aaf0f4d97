#pragma once

#include <cstdint>
#include <vector>

#include "core/geometry/layout.hpp"
#include "core/model/model.hpp"

namespace shoal::core {

/// A behavior as it acts in one step.
struct Act {
  const Behavior* behavior = nullptr;
  const LawData* law = nullptr;
  double fade = 1;  ///< what its acceleration is multiplied by
};

/// All that a step needs of what changes over time. A back end knows nothing of keyframes, and
/// nothing of what is yet to come, so no later edit can change an earlier step.
struct Cue {
  std::vector<Act> acts;
  /// Changes whenever the list of acts does, or more of a law than its options and constants.
  std::uint64_t revision = 0;
  SetView set{};
};

/// Every behavior at once, as it is at time 0.
inline std::vector<Act> all_acts(const Model& model) {
  std::vector<Act> acts;
  for (const Behavior& behavior : model.behaviors) acts.push_back({&behavior, &behavior.law});
  return acts;
}

}  // namespace shoal::core
