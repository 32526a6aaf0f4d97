#pragma once

#include "core/sim/simulation.hpp"

/// From a simulation to a frame. `lag` is the share of its last step by which the frame is behind.
namespace shoal::core {

/// The agents as they are. Those that are on a device are held there.
void keep_agents(const Simulation& simulation, Frame& frame);
/// `earlier` is what `keep_agents` gave before the last step, if there is a lag.
void show_agents(const Simulation& simulation, const Frame& earlier, double lag, Frame& frame);
/// The frame already has its time.
void show_set(const Simulation& simulation, double lag, Frame& frame);
/// Fetches any agents that are held.
void fill_columns(const Simulation& simulation, Frame& frame);

}  // namespace shoal::core
