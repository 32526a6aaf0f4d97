#pragma once

#include <cstdint>

#include "shoal/vec3.hpp"

namespace shoal {

/// Two agents, as indices into the simulation's arrays. The first is the lower.
struct Pair {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  Vec3 offset;  ///< from the first to the nearest periodic image of the second
};

}  // namespace shoal
