#pragma once

#include <cstdint>
#include <string>

#include "core/model/state/cue.hpp"
#include "core/scene/scene.hpp"
#include "core/model/state/state.hpp"

namespace shoal::core {

/// The error message for an agent that diverges in the step after `state`. It names the step, the
/// agent and the likeliest key: the gain of the behavior that accelerates it most.
std::string explain_divergence(const Scene& scene, const Model& model, const State& state,
                               const Cue& cue, std::uint32_t id);

}  // namespace shoal::core
