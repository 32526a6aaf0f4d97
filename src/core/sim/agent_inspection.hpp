#pragma once

#include <optional>

#include "core/model/state/agent_inspection.hpp"
#include "core/sim/simulation.hpp"

namespace shoal::core {

/// Returns nothing if the agent is not alive. `time` is at most one step behind the simulation.
std::optional<AgentInspection> inspect(const Simulation& simulation, std::uint32_t id, double time);
/// The agent of `look.highlight`. Null if there is none.
std::shared_ptr<const AgentInspection> inspect_highlighted(const Simulation& simulation,
                                                           double time);

}  // namespace shoal::core
