#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/reference/reference.hpp"
#include "core/sim/simulation.hpp"

namespace shoal::core::live {

/// One behavior's effect on an agent, and the inputs to it.
struct Influence {
  std::string behavior;
  Point acceleration;
  std::optional<double> radius;  ///< unset if the behavior has no neighbors or no finite radius
  double view_angle = 360;
  std::size_t neighbor_count = 0;
  std::vector<Point> neighbors;  ///< offsets to the nearest neighbors
  double range = 0;              ///< length of the rays
  std::vector<reference::Glimpse> glimpses;
};

/// The forces on one agent, evaluated by the reference back end whichever back end is running.
struct Inspection {
  std::uint32_t id = 0;
  SpeciesId species = 0;
  Point position;  ///< at the displayed time
  Point velocity;
  Point heading;
  double body = 0;
  std::vector<Influence> influences;
};

/// Returns nothing if the agent is not alive. `time` is at most one step behind the simulation.
std::optional<Inspection> inspect(const Simulation& simulation, std::uint32_t id, double time);

}  // namespace shoal::core::live
