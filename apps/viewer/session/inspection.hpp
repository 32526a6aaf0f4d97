#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/reference/reference.hpp"
#include "core/sim/simulation.hpp"

namespace shoal::core::live {

/// What one behavior makes of an agent.
struct Influence {
  std::string behavior;
  Point acceleration;
  std::optional<double> radius;  ///< none if it has no neighbors, or no limit on them
  double view_angle = 360;
  std::size_t neighbor_count = 0;
  std::vector<Point> neighbors;  ///< the offsets to the nearest of them
  double range = 0;              ///< of its sight
  std::vector<reference::Glimpse> glimpses;
};

/// An agent as the reference back end sees it, whichever back end moves it.
struct Inspection {
  std::uint32_t id = 0;
  SpeciesId species = 0;
  Point position;  ///< at the time that is shown
  Point velocity;
  Point heading;
  double body = 0;
  std::vector<Influence> influences;
};

/// None if no such agent is alive. `time` is at most a step behind the simulation's.
std::optional<Inspection> inspect(const Simulation& simulation, std::uint32_t id, double time);

}  // namespace shoal::core::live
