#pragma once

#include <functional>

#include "core/sim/simulation.hpp"

namespace shoal::core {

/// What a program does between steps. Either may throw, which leaves the agents at a whole step.
struct StepHooks {
  /// Is called before each step, and may read the agents and change their velocities.
  std::function<void()> before_step;
  /// Is called at least as often, or once for each batch of steps that a device takes.
  std::function<void()> poll;
};

/// Runs a simulation to a program's clock. It takes whole steps until it is not behind that clock,
/// and shows the agents at the clock's time, just as a frame of a take would.
class Playhead {
 public:
  explicit Playhead(Simulation& simulation) : simulation_(simulation) {}

  /// Takes whole steps, and shows the last.
  void step(std::int64_t count);
  void advance(double seconds);
  /// As in rewriting.hpp. Between two steps, a row that differs from what is shown holds for the
  /// rest of the step, and the others are left alone.
  void set_positions(std::span<const Vec3> positions);
  void set_velocities(std::span<const Vec3> velocities);
  /// Call after anything else has changed the agents.
  void note_change() { is_stale_ = true; }
  /// Brings the clock up to the simulation, whose steps are no longer those that it lags by.
  void catch_up() { lag_ = 0; }

  [[nodiscard]] double time() const {
    return simulation_.time() - lag_ * simulation_.model().timing.step;
  }
  /// How far it is between two steps, for a checkpoint.
  void save(Notes& notes) const;
  void restore(const Notes& notes);

  /// The agents are put in id order only when they are asked for.
  const Frame& frame();
  /// A frame to draw, with the set. Agents that are on a device are held there.
  void hold(Frame& frame) const;

  StepHooks hooks;

 private:
  void call_hooks();
  void rewrite(std::vector<Vec3> Frame::*column, std::span<const Vec3> given,
               void (*set)(Simulation&, std::span<const Vec3>));

  Simulation& simulation_;
  double lag_ = 0;  ///< how far the clock is behind the simulation, in steps
  Frame earlier_;   ///< the step before, if there is a lag
  Frame frame_;
  bool is_stale_ = true;
};

}  // namespace shoal::core
