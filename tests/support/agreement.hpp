#pragma once

#include <vector>

#include "support/support.hpp"

namespace shoal::core::test {

/// Where a scene's laws jump, so that rounding may put a neighbor on either side.
struct CutOffs {
  std::vector<double> distances;
  std::vector<double> view_angles;  ///< degrees
};

/// Takes one step, and holds it to the reference as docs/architecture.md defines agreeing. Beyond
/// `most_judged` agents, an even sample is judged.
::testing::AssertionResult step_agrees(Simulation& simulation, const CutOffs& cut_offs,
                                       std::size_t most_judged = 256);

}  // namespace shoal::core::test
