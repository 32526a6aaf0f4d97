#include "core/sim/frame_sampler.hpp"

#include <algorithm>

#include "core/sim/frame_capture.hpp"

namespace shoal::core {

FrameSampler::FrameSampler(const Simulation& simulation)
    : simulation_(simulation),
      next_(simulation.model().timing.first_frame_from(simulation.state_info().step)) {}

std::int64_t FrameSampler::batchable_steps() const {
  const std::int64_t last = next_position().step - (next_position().lag > 0 ? 1 : 0);
  return std::max<std::int64_t>(last - simulation_.state_info().step, 1);
}

void FrameSampler::before_step() {
  if (next_position().step == simulation_.state_info().step + 1 && next_position().lag > 0)
    capture_agents(simulation_, previous_);
}

bool FrameSampler::is_due() const { return next_position().step <= simulation_.state_info().step; }

void FrameSampler::sample(Frame& frame) {
  sample_on_device(frame);
  fetch_columns(simulation_, frame);
}

void FrameSampler::sample_on_device(Frame& frame) {
  frame.number = next_;
  frame.time = simulation_.model().timing.time_of_frame(next_);
  interpolate_agents(simulation_, previous_, next_position().lag, frame);
  interpolate_obstacles(simulation_, next_position().lag, frame);
  ++next_;
}

}  // namespace shoal::core
