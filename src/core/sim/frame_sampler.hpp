#pragma once

#include <cstdint>

#include "core/sim/simulation.hpp"

namespace shoal::core {

/// Samples the frames of a run from its steps. It only reads the simulation, so the frame rate does
/// not affect the motion.
class FrameSampler {
 public:
  /// Starts with the first frame at or after the simulation's current step.
  explicit FrameSampler(const Simulation& simulation);

  /// Call before each step. Captures the current agents if a frame falls inside that step.
  void before_step();
  /// How many steps may be taken before `before_step` must be called again.
  [[nodiscard]] std::int64_t batchable_steps() const;

  /// Whether the simulation has reached the next frame.
  [[nodiscard]] bool is_due() const;
  /// Fills in the frame that is due, and moves on to the next.
  void sample(Frame& frame);
  /// Like `sample`, but agents on the GPU stay there.
  void sample_on_device(Frame& frame);

  [[nodiscard]] std::int64_t next_frame() const { return next_; }

 private:
  [[nodiscard]] FramePosition next_position() const {
    return simulation_.model().timing.locate_frame(next_);
  }

  const Simulation& simulation_;
  std::int64_t next_;
  Frame previous_;
};

}  // namespace shoal::core
