#include "core/sim/frame_sampler.hpp"

#include <algorithm>

#include "core/sim/showing.hpp"

namespace shoal::core {

FrameSampler::FrameSampler(const Simulation& simulation)
    : simulation_(simulation),
      next_(simulation.model().timing.first_frame_from(simulation.tally().step)) {}

std::int64_t FrameSampler::free_steps() const {
  const std::int64_t last = moment().step - (moment().lag > 0 ? 1 : 0);
  return std::max<std::int64_t>(last - simulation_.tally().step, 1);
}

void FrameSampler::before_step() {
  if (moment().step == simulation_.tally().step + 1 && moment().lag > 0)
    keep_agents(simulation_, earlier_);
}

bool FrameSampler::is_due() const { return moment().step <= simulation_.tally().step; }

void FrameSampler::take(Frame& frame) {
  hold(frame);
  fill_columns(simulation_, frame);
}

void FrameSampler::hold(Frame& frame) {
  frame.number = next_;
  frame.time = simulation_.model().timing.time_of_frame(next_);
  show_agents(simulation_, earlier_, moment().lag, frame);
  show_set(simulation_, moment().lag, frame);
  ++next_;
}

}  // namespace shoal::core
