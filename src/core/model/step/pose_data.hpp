#pragma once

#include <vector>

#include "core/model/state/state.hpp"

namespace shoal::core {

namespace scalar {
#define SHOAL_LAW_NAME Posing
#define SHOAL_LAW_FILE "core/behaviors/law/pose.inl"
#include "core/behaviors/law/wrap_law.inl"
}  // namespace scalar

/// The constants of the orientation and phase law, computed once and shared by all back ends.
struct PoseData {
  using Law = scalar::Posing<3>;

  /// `time` is as for `MotionData`.
  explicit PoseData(const Model& model, std::optional<double> time = {});

  static Law::RngState variation_rng(const Model& model) {
    return rng_at_time<Law>({model.world.seed, "variation"}, 0);
  }

  /// Facing along `heading` with its back to `up`, at a random phase.
  [[nodiscard]] Law::Pose initial_pose(std::uint32_t id, const Vec3d& heading,
                                       const Vec3d& up) const;

  Law::PoseConstants rule;
  std::vector<Law::Gait> gaits;  ///< by species
  RandomKey phase_key;
};

PoseData::Law::Pose pose_at(const State& state, std::size_t i);
void set_pose(State& state, std::size_t i, const PoseData::Law::Pose& pose);

}  // namespace shoal::core
