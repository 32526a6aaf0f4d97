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

}  // namespace shoal::core
