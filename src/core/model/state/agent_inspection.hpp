#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/state/state.hpp"

namespace shoal::core {

/// A direction that a raycast law tries.
struct RaySample {
  Vec3d direction;
  double free_fraction = 1;  ///< of the ray's length
  bool is_clear = true;

  [[nodiscard]] double rank() const { return is_clear ? 2 : free_fraction; }
};

/// One behavior's effect on an agent, and the inputs to it.
struct BehaviorInfluence {
  struct Term {
    std::string name;
    Vec3d acceleration;
  };

  std::string behavior;
  Vec3d acceleration;
  std::vector<Term> terms;       ///< those of `flock`; of any other behavior, just the whole
  std::optional<double> radius;  ///< unset if the behavior has no neighbors or no finite radius
  double view_angle = 360;
  std::size_t neighbor_count = 0;
  std::vector<Vec3d> neighbors;  ///< offsets to the nearest neighbors
  double range = 0;              ///< length of the rays
  std::vector<RaySample> rays;
};

/// The forces on one agent, evaluated by the reference back end whichever back end is running.
struct AgentInspection {
  std::uint32_t id = 0;
  SpeciesId species = 0;
  Vec3d position;  ///< at the displayed time
  Vec3d velocity;
  Vec3d heading;
  double radius = 0;
  std::vector<BehaviorInfluence> influences;
  std::vector<float> attributes;
};

}  // namespace shoal::core
