#pragma once

#include <span>

#include "core/model/state/frame.hpp"
#include "core/model/state/state.hpp"
#include "core/model/step/step_input.hpp"

namespace shoal::core {

/// An agent's motion in a step, before and after behaviors/locomotion has had its say.
struct Locomotion {
  Vec3d position;
  Vec3d velocity;
  Vec3d heading;            ///< only a result, and only if `is_steered`
  bool is_steered = false;  ///< see `Mover`
  bool is_placed = false;
};

/// A walker's velocity in the state is relative to its ground. This makes it absolute, as motion
/// blur needs it.
void add_ground_velocities(Frame& frame, const LocomotionInput& locomotion, double dt);

/// Runs behaviors/locomotion in double precision, for the back ends that run on the host.
class Locomotor {
 public:
  /// `input` must have `locomotion`. All must outlive it.
  Locomotor(const StepInput& input, const MotionData& motion, const State& state)
      : input_(input), motion_(motion), state_(state) {}

  /// For the agents from `first` on, each with the `support` of its guidance. It writes their
  /// columns of `Mover` into `next`, which must already have their `stopping`.
  void apply(std::size_t first, std::span<Locomotion> motions, const float* support,
             State& next) const;

 private:
  const StepInput& input_;
  const MotionData& motion_;
  const State& state_;
};

}  // namespace shoal::core
