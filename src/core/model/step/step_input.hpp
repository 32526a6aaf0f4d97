#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/geometry/collision_types.hpp"
#include "core/model/step/motion_data.hpp"
#include "core/model/step/pose_data.hpp"

namespace shoal::core {

/// A behavior with its parameters for one step.
struct ActiveBehavior {
  const Behavior* behavior = nullptr;
  const LawData* law = nullptr;
  double fade = 1;  ///< scales its acceleration
};

/// Accelerations from the host program, for one step. They are not smoothed.
struct ExternalForces {
  std::vector<std::uint32_t> ids;  ///< ascending
  std::vector<Vec3> accelerations;

  /// Zero for an agent that is not listed.
  [[nodiscard]] Vec3 of(std::uint32_t id) const {
    std::size_t k = ids.empty() ? 0 : id - ids.front();  // right if the ids have no gaps
    if (k >= ids.size() || ids[k] != id) k = std::ranges::lower_bound(ids, id) - ids.begin();
    return k < ids.size() && ids[k] == id ? accelerations[k] : Vec3{};
  }
};

/// The species' parameters at one time.
struct SpeciesData {
  explicit SpeciesData(const Model& model, std::optional<double> time = {})
      : motion(model, time), poses(model, time) {}

  MotionData motion;
  PoseData poses;
};

/// The arrays of a `LocomotionView`.
struct LocomotionInput {
  std::vector<LocomotionRule> rules;
  std::vector<Support> supports;
  std::vector<int> obstacles;
  bool obstacles_move = false;
  int steps_per_look = 1;

  [[nodiscard]] LocomotionView view() const {
    return {{rules.data()},
            {supports.data()},
            {obstacles.data()},
            obstacles_move ? 1 : 0,
            steps_per_look};
  }
};

/// Everything time-dependent that one step needs. Back ends never see keyframes or future values,
/// so a later edit cannot change an earlier step.
struct StepInput {
  std::vector<ActiveBehavior> behaviors;
  /// Changes when the list of behaviors does, or any law data other than options and constants.
  std::uint64_t revision = 0;
  CollisionWorldView collision_world{};
  /// Null unless a species is keyframed or is a hero. It then replaces the model's.
  std::shared_ptr<const SpeciesData> species;
  std::shared_ptr<const LocomotionInput> locomotion;  ///< null in a model with no states or heroes
  std::shared_ptr<const ExternalForces> forces;       ///< usually null
  /// Which lists of `Backend::contacts` will be read.
  bool reports_pinches = false;
  bool reports_touches = false;

  /// Whether the code of an active behavior has this result.
  [[nodiscard]] bool writes(language::Target target) const {
    return std::ranges::any_of(behaviors,
                               [&](const ActiveBehavior& a) { return a.behavior->writes(target); });
  }
};

/// Every behavior, with its parameters at time 0.
inline std::vector<ActiveBehavior> activate_all(const Model& model) {
  std::vector<ActiveBehavior> active_behaviors;
  for (const Behavior& behavior : model.behaviors)
    active_behaviors.push_back({&behavior, &behavior.law});
  return active_behaviors;
}

}  // namespace shoal::core
