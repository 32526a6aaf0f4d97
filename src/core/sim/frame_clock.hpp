#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/base/serialization.hpp"
#include "core/model/state/frame.hpp"
#include "core/sim/births.hpp"

namespace shoal::core {

class Simulation;

/// Callbacks between steps. Either may throw, which leaves the agents at a whole step.
struct StepHooks {
  /// Called before each step. May read the agents and change their velocities.
  std::function<void()> before_step;
  /// Called before each step, or before each batch of steps on the GPU.
  std::function<void()> poll;
};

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

  /// As in set_state.hpp. Between steps, a row that differs from the interpolated frame keeps its
  /// new value for the rest of the step. Other rows are unchanged.
  void set_positions(std::span<const Vec3> positions);
  void set_velocities(std::span<const Vec3> velocities);
  void set_attribute(std::size_t attribute, std::span<const float> values);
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
  void restore(const Chunks& chunks);

  void call_hooks() const;
  /// Whether the state may have agents that are not yet born at `time()`.
  [[nodiscard]] bool may_hide_births() const;
  void capture_agents(double lag, Frame& frame) const;
  void capture_world(std::int64_t number, double time, double lag, Frame& frame) const;
  struct SettableColumn {
    std::vector<Vec3> Frame::*in_frame;
    Vec3 Birth::*at_birth;
    void (*set)(Simulation&, std::span<const Vec3>);
    std::string_view name;
  };
  void set_column(const SettableColumn& column, std::span<const Vec3> values);

  Simulation& simulation_;
  double lag_ = 0;        ///< how far the clock is behind the simulation, in steps
  double unstepped_ = 0;  ///< seconds of `advance` since the last that took a step
  Frame previous_;        ///< the step before the last, if a frame falls between the two
  Frame frame_;
  bool is_stale_ = true;
  /// A birth raises the next id, and otherwise a death lowers the count. So these hold while both
  /// are unchanged.
  std::vector<std::uint32_t> ids_;
  std::optional<std::uint64_t> ids_next_id_;
};

}  // namespace shoal::core
