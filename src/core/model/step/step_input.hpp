#pragma once

#include <cstdint>
#include <vector>

#include "core/geometry/collision_types.hpp"
#include "core/model/model.hpp"

namespace shoal::core {

/// A behavior with its parameters for one step.
struct ActiveBehavior {
  const Behavior* behavior = nullptr;
  const LawData* law = nullptr;
  double fade = 1;  ///< scales its acceleration
};

/// Everything time-dependent that one step needs. Back ends never see keyframes or future values,
/// so a later edit cannot change an earlier step.
struct StepInput {
  std::vector<ActiveBehavior> behaviors;
  /// Changes when the list of behaviors does, or any law data other than options and constants.
  std::uint64_t revision = 0;
  CollisionWorldView collision_world{};
};

/// Every behavior, with its parameters at time 0.
inline std::vector<ActiveBehavior> activate_all(const Model& model) {
  std::vector<ActiveBehavior> active_behaviors;
  for (const Behavior& behavior : model.behaviors)
    active_behaviors.push_back({&behavior, &behavior.law});
  return active_behaviors;
}

}  // namespace shoal::core
