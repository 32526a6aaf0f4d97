#pragma once

#include <optional>
#include <span>

#include "core/base/serialization.hpp"
#include "core/model/state/frame.hpp"
#include "core/sim/births.hpp"
#include "shoal/step_hooks.hpp"

namespace shoal::core {

class Simulation;

/// A fixed-step accumulator. It takes whole steps until the simulation reaches a frame's time, and
/// interpolates the agents back to that time. So no frame rate changes the motion.
///
/// Frames for outputs and drawing have obstacles and targets, and leave agents on the GPU there.
class FrameClock {
 public:
  explicit FrameClock(Simulation& simulation) : simulation_(simulation) {}

  // For a host with a clock of its own.

  /// Takes whole steps, and leaves the clock on the last one.
  void step(std::int64_t count);
  void advance(double seconds);
  [[nodiscard]] double time() const;
  /// The agents at `time()`, in host memory. They are valid until the simulation changes.
  const Frame& frame();
  /// The same with the targets, which is all that a camera reads.
  const Frame& frame_with_targets();
  /// The obstacles at `time()`.
  [[nodiscard]] std::vector<ObstacleInstance> obstacles() const;
  /// It changes whenever `frame()` does.
  [[nodiscard]] std::uint64_t frame_revision() const { return frame_revision_; }
  /// The agents at the last whole step at or before `time()`, which is what is measured.
  const Frame& whole_step();
  /// The ids of `frame()`. They cost nothing while no agent is born or dies.
  std::span<const std::uint32_t> ids();
  /// How many agents are born and alive at `time()`.
  std::size_t agent_count();
  [[nodiscard]] bool is_between_steps() const { return lag_ > 0; }
  /// The frame at `time()`, for drawing.
  void capture_now(Frame& frame) const;

  // For the scene's numbered frames, which must be asked for in order.

  /// Call before stepping toward a frame. Returns how many steps may be taken before the next call.
  std::int64_t approach(std::int64_t number);
  [[nodiscard]] bool has_reached(std::int64_t number) const;
  /// The simulation must have just reached it.
  void capture(std::int64_t number, Frame& frame) const;
  /// For a frame that it has just reached, the step before if the frame lies between two, or null.
  [[nodiscard]] std::shared_ptr<const Frame> step_before(std::int64_t number) const;
  /// Steps to a frame, and captures it.
  void run_to(std::int64_t number, Frame& frame);
  /// The last whole step as a frame, in host memory.
  [[nodiscard]] Frame last_step() const;

  /// As in set_state.hpp. Between steps, an agent keeps its new value for the rest of the step.
  void set_positions(std::span<const std::uint32_t> ids, std::span<const Vec3> positions);
  void set_velocities(std::span<const std::uint32_t> ids, std::span<const Vec3> velocities);
  /// Moves the clock up to the last step.
  void snap_to_step() {
    lag_ = 0;
    is_stale_ = true;
  }

  StepHooks hooks;

 private:
  friend class Simulation;

  void invalidate() { is_stale_ = true; }
  /// Call when the agents are replaced by others.
  void forget_ids() { ids_next_id_.reset(); }
  /// Reads the previous step back from the GPU, while the model that describes it is current.
  void fetch_previous();
  void save(Chunks& chunks) const;
  /// If it throws, nothing changes.
  void restore(const Chunks& chunks, double step);

  void call_hooks() const;
  /// Whether the state may have agents that are not yet born at `time()`.
  [[nodiscard]] bool may_hide_births() const;
  void capture_agents(double lag, Frame& frame) const;
  void capture_targets(Frame& frame) const;
  void capture_world(std::int64_t number, double time, double lag, Frame& frame) const;
  /// Overwrites the earlier values from which a frame between two steps is interpolated.
  void hold(std::vector<Vec3> Frame::*in_frame, Vec3 Birth::*at_birth,
            std::span<const std::uint32_t> ids, std::span<const Vec3> values);

  Simulation& simulation_;
  double lag_ = 0;        ///< how far the clock is behind the simulation, in steps
  double unstepped_ = 0;  ///< seconds of `advance` since the last that took a step
  Frame previous_;        ///< the step before the last, if a frame falls between the two
  Frame frame_;
  bool is_stale_ = true;
  std::uint64_t frame_revision_ = 0;
  /// A birth raises the next id, and otherwise a death lowers the count. So these hold while both
  /// are unchanged.
  std::vector<std::uint32_t> ids_;
  std::optional<std::uint64_t> ids_next_id_;
};

}  // namespace shoal::core
