#pragma once

#include <vector>

#include "support/support.hpp"

namespace shoal::core::test {

/// The discontinuities of a scene's laws, where rounding may put a neighbor on either side.
struct Cutoffs {
  std::vector<double> distances;
  std::vector<double> view_angles;  ///< degrees
};

/// Takes one step, and checks that it agrees with the reference back end as
/// docs/internals/determinism.md defines it. Beyond `max_compared` agents, an evenly spaced sample
/// is compared.
::testing::AssertionResult step_agrees(Simulation& simulation, const Cutoffs& cut_offs,
                                       std::size_t max_compared = 256);

}  // namespace shoal::core::test
