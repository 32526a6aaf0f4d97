#pragma once

#include <cstdint>
#include <string>

#include "core/model/state/state.hpp"
#include "core/model/step/step_input.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// The error message for an agent that diverges in the step after `state`. It names the step, the
/// agent and the likeliest key: the gain of the behavior that accelerates it most.
std::string explain_divergence(const Scene& scene, const Model& model, const State& state,
                               const StepInput& input, std::uint32_t id);

/// The error message for a check of custom code that fails in the step after `step`.
std::string explain_failed_check(const Scene& scene, const Model& model, std::int64_t step,
                                 std::uint32_t number);

}  // namespace shoal::core
