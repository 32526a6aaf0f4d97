#include "core/sim/showing.hpp"

#include <utility>

namespace shoal::core {

void keep_agents(const Simulation& simulation, Frame& frame) {
  frame.held = {simulation.snapshot()};
  if (!frame.held.later)
    capture(simulation.state(), simulation.model(), simulation.workers(), frame);
}

void show_agents(const Simulation& simulation, const Frame& earlier, double lag, Frame& frame) {
  keep_agents(simulation, frame);
  if (lag == 0) return;
  if (!earlier.held.later) fill_columns(simulation, frame);  // as after a checkpoint
  if (frame.held.later) {
    frame.held.earlier = earlier.held.later;
    frame.held.lag = lag;
  } else {
    interpolate(frame, earlier, lag, simulation.model(), simulation.workers());
  }
}

void show_set(const Simulation& simulation, double lag, Frame& frame) {
  frame.obstacles = simulation.stage().obstacles_before(lag);
  frame.targets.resize(simulation.scene().targets().size());
  for (std::size_t k = 0; k < frame.targets.size(); ++k) {
    frame.targets[k] = simulation.stage().target(simulation.scene(), k, frame.time);
  }
}

void fill_columns(const Simulation& simulation, Frame& frame) {
  if (!frame.held.later) return;
  const Frame held = std::exchange(frame, {});
  fetch(held, {}, simulation.model(), simulation.workers(), frame);
}

}  // namespace shoal::core
