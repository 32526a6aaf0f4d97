#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/agreement.hpp"

namespace shoal::core::test {

/// A scene and its agents, with everything drawn from a seed: dimensions, boundary, the box's
/// shape, species, behaviors, radii and clumps.
struct RandomWorld {
  explicit RandomWorld(std::uint32_t seed);

  std::string toml;
  std::vector<Agent> agents;
  Cutoffs cut_offs;
};

}  // namespace shoal::core::test
