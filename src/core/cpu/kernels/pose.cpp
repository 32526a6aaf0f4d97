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
#define SHOAL_LAW_FILE "core/behaviors/law/clips.inl"
#include "core/behaviors/law/wrap_law.inl"

template <class Struct, std::size_t kCount>
HWY_INLINE Struct load_fields(const std::array<float*, kCount>& arrays, std::size_t i) {
  return from_fields<Struct>([&](std::size_t k) HWY_ATTR { return load(arrays[k] + i); });
}

template <class Struct, std::size_t kCount>
HWY_INLINE void store_fields(Struct& value, const std::array<float*, kCount>& arrays,
                             std::size_t i) {
  for (std::size_t k = 0; k < kCount; ++k)
    store(reinterpret_cast<const real*>(&value)[k] + 0.0, arrays[k] + i);
}

template <bool kHasClips>
HWY_FLATTEN void update_range(const KernelConstants& constants,
                              const VectorColumn& previous_velocity, State& state,
                              IndexRange range) {
  using Law = Posing<3>;
  const std::vector<double> numbers = flatten_fields(constants.poses.rule);
  auto rule =
      from_fields<Law::PoseConstants>([&](std::size_t k) HWY_ATTR { return real(numbers[k]); });
  const auto poses = pose_arrays(state);
  const auto clips = clip_arrays(state);
  const bool has_states = !state.state.empty();
  for (std::size_t i = range.begin; i < range.end; i += kLanes) {
    const bits species = load_species(state, i, std::min(kLanes, range.end - i));
    Law::Agent self = load_agents<Law>(constants, state, i, species);
    auto gait = from_fields<Law::Gait>(
        [&](std::size_t k) HWY_ATTR { return look_up(constants.gaits, k, species); });
    auto pose = load_fields<Law::Pose>(poses, i);
    if constexpr (kHasClips) {
      Law::Animation next = Law().next_animation(
          {pose, load_fields<Law::Clips>(clips, i)}, self, load<3>(previous_velocity, i),
          has_states ? load(&state.state[i]) : real(0.0),
          has_states ? load<3>(state.normal, i) : rule.up, gait, rule);
      store_fields(next.clips, clips, i);
      pose = next.pose;
    } else {
      pose = Law().next_pose(pose, self, load<3>(previous_velocity, i), gait, rule);
    }
    store_fields(pose, poses, i);
  }
}

void update_poses(const KernelConstants& constants, const VectorColumn& previous_velocity,
                  State& state, IndexRange range) {
  (state.effort.empty() ? update_range<false> : update_range<true>)(constants, previous_velocity,
                                                                    state, range);
}

}  // namespace
}  // namespace shoal::core::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::core::cpu {

PoseKernel pose_kernel(Simd simd) { return SHOAL_FOR_SIMD(simd, update_poses); }

}  // namespace shoal::core::cpu
#endif
