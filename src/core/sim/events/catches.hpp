#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/model/state/state.hpp"
#include "core/model/step/step_input.hpp"

namespace shoal::core {

/// For each agent that died in a step, the id of the one that caught it, if any did. `dead` has
/// indices into `before`, the state at the start of that step. The back ends tell only who died, so
/// this evaluates the law again for those few.
std::vector<std::optional<std::uint32_t>> find_catchers(const State& before,
                                                        std::span<const std::uint32_t> dead,
                                                        const Model& model, const StepInput& input,
                                                        const ThreadPool& workers);

}  // namespace shoal::core
