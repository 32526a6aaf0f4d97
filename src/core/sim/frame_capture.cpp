#include "core/sim/frame_capture.hpp"

#include <utility>

namespace shoal::core {

void capture_agents(const Simulation& simulation, Frame& frame) {
  frame.on_device = {simulation.snapshot()};
  if (!frame.on_device.current)
    capture(simulation.state(), simulation.model(), simulation.workers(), frame);
}

void interpolate_agents(const Simulation& simulation, const Frame& previous, double lag,
                        Frame& frame) {
  capture_agents(simulation, frame);
  if (lag == 0) return;
  if (!previous.on_device.current) fetch_columns(simulation, frame);  // as after a checkpoint
  if (frame.on_device.current) {
    frame.on_device.previous = previous.on_device.current;
    frame.on_device.lag = lag;
  } else {
    interpolate(frame, previous, lag, simulation.model(), simulation.workers());
  }
}

void interpolate_obstacles(const Simulation& simulation, double lag, Frame& frame) {
  frame.obstacles = simulation.animator().interpolated_obstacles(lag);
  frame.targets.resize(simulation.scene().targets().size());
  for (std::size_t k = 0; k < frame.targets.size(); ++k) {
    frame.targets[k] = simulation.animator().target_position(simulation.scene(), k, frame.time);
  }
}

void fetch_columns(const Simulation& simulation, Frame& frame) {
  if (!frame.on_device.current) return;
  const Frame source = std::exchange(frame, {});
  fetch(source, {}, simulation.model(), simulation.workers(), frame);
}

}  // namespace shoal::core
