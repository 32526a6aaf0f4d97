#pragma once

#include <cstdint>

#include "core/sim/simulation.hpp"

namespace shoal::core {

/// Picks the frames of a take out of its steps. It only reads the simulation, so the frame rate
/// has no effect on the motion.
class FrameSampler {
 public:
  /// The first frame is the first that is not before the simulation's present step.
  explicit FrameSampler(const Simulation& simulation);

  /// Call before each step: it keeps the present agents if a frame falls inside that step.
  void before_step();
  /// How many steps may follow that call with no other.
  [[nodiscard]] std::int64_t free_steps() const;

  /// Whether the simulation has reached the next frame.
  [[nodiscard]] bool is_due() const;
  /// Fills in the frame that is due, and moves on to the next.
  void take(Frame& frame);
  /// The same, but agents that are on a device are held there.
  void hold(Frame& frame);

  [[nodiscard]] std::int64_t next_frame() const { return next_; }

 private:
  [[nodiscard]] FrameMoment moment() const {
    return simulation_.model().timing.moment_of_frame(next_);
  }

  const Simulation& simulation_;
  std::int64_t next_;
  Frame earlier_;
};

}  // namespace shoal::core
