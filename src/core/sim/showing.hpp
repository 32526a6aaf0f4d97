#pragma once

#include "core/sim/simulation.hpp"

/// Builds frames from a simulation. `lag` is the fraction of the last step that the frame is
/// behind.
namespace shoal::core {

/// Captures the current agents. Those on the GPU stay there.
void keep_agents(const Simulation& simulation, Frame& frame);
/// If `lag` is not 0, `previous` must come from `capture_agents` before the last step.
void show_agents(const Simulation& simulation, const Frame& earlier, double lag, Frame& frame);
/// Fills in the obstacles and targets. `frame.time` must be set.
void show_set(const Simulation& simulation, double lag, Frame& frame);
/// Reads back any agents that are still on the GPU.
void fill_columns(const Simulation& simulation, Frame& frame);

}  // namespace shoal::core
