#pragma once

#include <cstdint>
#include <vector>

#include "core/geometry/layout.hpp"
#include "core/model/model.hpp"

namespace shoal::core {

/// A behavior with its parameters for one step.
struct Act {
  const Behavior* behavior = nullptr;
  const LawData* law = nullptr;
  double fade = 1;  ///< scales its acceleration
};

/// Everything time-dependent that one step needs. Back ends never see keyframes or future values,
/// so a later edit cannot change an earlier step.
struct Cue {
  std::vector<Act> acts;
  /// Changes when the list of behaviors does, or any law data other than options and constants.
  std::uint64_t revision = 0;
  SetView set{};
};

/// Every behavior, with its parameters at time 0.
inline std::vector<Act> all_acts(const Model& model) {
  std::vector<Act> acts;
  for (const Behavior& behavior : model.behaviors) acts.push_back({&behavior, &behavior.law});
  return acts;
}

}  // namespace shoal::core
