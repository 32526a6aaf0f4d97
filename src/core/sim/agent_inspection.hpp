#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/reference/reference_backend.hpp"
#include "core/sim/simulation.hpp"

namespace shoal::core {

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
  std::vector<reference::RaySample> rays;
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

/// Returns nothing if the agent is not alive. `time` is at most one step behind the simulation.
std::optional<AgentInspection> inspect(const Simulation& simulation, std::uint32_t id, double time);
/// The agent of `look.highlight`. Null if there is none.
std::shared_ptr<const AgentInspection> inspect_highlighted(const Simulation& simulation,
                                                           double time);

}  // namespace shoal::core
