#pragma once

#include <cstdint>
#include <limits>
#include <string>

#include "shoal/vec3.hpp"

namespace shoal {

/// An agent near a point.
struct Neighbor {
  std::uint32_t id = 0;
  float distance = 0;
  Vec3 offset;  ///< from the point to the agent's nearest periodic image
};

/// It passes through the world's walls. In a wrapping world it comes back in at the far side, and
/// ends after eight times the longest side at most.
struct Ray {
  Vec3 from;
  Vec3 direction;  ///< of any length but 0
  double distance = std::numeric_limits<double>::infinity();
  bool hits_agents = true;     ///< each is a sphere of its `radius`
  bool hits_obstacles = true;  ///< where the last step left them
  std::string species;         ///< if not empty, it passes through the others
};

struct RayHit {
  std::uint32_t id = 0;  ///< of the agent, if `obstacle` is empty
  std::string obstacle;
  float distance = 0;
  Vec3 point;
  Vec3 normal;
};

}  // namespace shoal
