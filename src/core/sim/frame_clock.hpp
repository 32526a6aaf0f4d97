#pragma once

#include <functional>

#include "core/sim/simulation.hpp"

namespace shoal::core {

/// Callbacks between steps. Either may throw, which leaves the agents at a whole step.
struct StepHooks {
  /// Called before each step. May read the agents and change their velocities.
  std::function<void()> before_step;
  /// Called before each step, or before each batch of steps on the GPU.
  std::function<void()> poll;
};

/// A fixed-step accumulator. It takes whole steps until the simulation reaches the caller's clock,
/// and interpolates the agents to that time, exactly as for an output frame.
class FrameClock {
 public:
  explicit FrameClock(Simulation& simulation) : simulation_(simulation) {}

  /// Takes whole steps, and leaves the clock on the last one.
  void step(std::int64_t count);
  void advance(double seconds);
  /// As in set_state.hpp. Between steps, a row that differs from the interpolated frame keeps its
  /// new value for the rest of the step. Other rows are unchanged.
  void set_positions(std::span<const Vec3> positions);
  void set_velocities(std::span<const Vec3> velocities);
  /// Call after anything else has changed the agents.
  void invalidate() { is_stale_ = true; }
  /// Discards the lag. Call when the previous step can no longer be interpolated from.
  void snap_to_step() { lag_ = 0; }

  [[nodiscard]] double time() const {
    return simulation_.time() - lag_ * simulation_.model().timing.step;
  }
  /// Saves the lag and the previous step for a checkpoint.
  void save(Chunks& chunks) const;
  void restore(const Chunks& chunks);

  /// The interpolated agents in id order, computed lazily.
  const Frame& frame();
  /// Fills a frame for drawing, with obstacles. Agents on the GPU stay there.
  void device_frame(Frame& frame) const;

  StepHooks hooks;

 private:
  void call_hooks();
  void set_column(std::vector<Vec3> Frame::*column, std::span<const Vec3> values,
                  void (*set)(Simulation&, std::span<const Vec3>));

  Simulation& simulation_;
  double lag_ = 0;  ///< how far the clock is behind the simulation, in steps
  Frame previous_;  ///< the previous step, if there is a lag
  Frame frame_;
  bool is_stale_ = true;
};

}  // namespace shoal::core
