// Updates orientation and animation phase, on SIMD vectors.
#include "core/cpu/kernels/kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/kernels/pose.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace shoal::core::cpu::HWY_NAMESPACE {
namespace {

#include "core/cpu/kernels/lanes.inl"
// Must follow lanes.inl.
#include "core/cpu/kernels/agent_lanes.inl"

#define SHOAL_LAW_NAME Posing
#define SHOAL_LAW_FILE "core/behaviors/law/pose.inl"
#include "core/behaviors/law/wrap_law.inl"

HWY_FLATTEN void update_poses(const KernelConstants& constants,
                              const VectorColumn& previous_velocity, State& state,
                              IndexRange range) {
  using Law = Posing<3>;
  const std::vector<double> numbers = flatten_fields(constants.poses.rule);
  auto rule =
      from_fields<Law::PoseConstants>([&](std::size_t k) HWY_ATTR { return real(numbers[k]); });
  const auto arrays = pose_arrays(state);
  for (std::size_t i = range.begin; i < range.end; i += kLanes) {
    const bits species = load_species(state, i, std::min(kLanes, range.end - i));
    Law::Pose next = Law().next_pose(
        from_fields<Law::Pose>([&](std::size_t k) HWY_ATTR { return load(arrays[k] + i); }),
        load_agents<Law>(constants, state, i, species), load<3>(previous_velocity, i),
        from_fields<Law::Gait>([&](std::size_t k)
                                   HWY_ATTR { return look_up(constants.gaits, k, species); }),
        rule);
    for (std::size_t k = 0; k < arrays.size(); ++k) {
      store(reinterpret_cast<const real*>(&next)[k] + 0.0, arrays[k] + i);
    }
  }
}

}  // namespace
}  // namespace shoal::core::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::core::cpu {

PoseKernel pose_kernel(Simd simd) { return SHOAL_FOR_SIMD(simd, update_poses); }

}  // namespace shoal::core::cpu
#endif
