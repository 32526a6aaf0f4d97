#pragma once

#include "core/sim/simulation.hpp"

/// Builds frames from a simulation. `lag` is the fraction of the last step that the frame is
/// behind.
namespace shoal::core {

/// Captures the current agents. Those on the GPU stay there.
void capture_agents(const Simulation& simulation, Frame& frame);
/// If `lag` is not 0, `previous` must come from `capture_agents` before the last step.
void interpolate_agents(const Simulation& simulation, const Frame& previous, double lag,
                        Frame& frame);
/// Fills in the obstacles and targets. `frame.time` must be set.
void interpolate_obstacles(const Simulation& simulation, double lag, Frame& frame);
/// Reads back any agents that are still on the GPU.
void fetch_columns(const Simulation& simulation, Frame& frame);

}  // namespace shoal::core
