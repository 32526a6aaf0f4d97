// The law of motion, on vectors.
#include "backends/cpu/kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/move.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace shoal::core::cpu::HWY_NAMESPACE {
namespace {

#include "backends/cpu/lanes.inl"
// Needs the lanes.
#include "backends/cpu/agents.inl"

#define SHOAL_LAW_NAME Motion
#define SHOAL_LAW_FILE "behaviors/law/motion.inl"
#include "behaviors/law/wrap_law.inl"

/// Spans end at a whole vector or at the end of the state, so a store spills only into padding.
template <int D>
HWY_FLATTEN std::optional<std::uint32_t> move(const Rules& rules, const State& state,
                                              Effects& effects, State& next, Span span) {
  using Law = Motion<D>;
  Law law;
  const MotionData& motion = rules.motion;
  const std::vector<double> corners = fields_of(motion.box);
  auto box =
      from_fields<typename Law::Box>([&](std::size_t k) HWY_ATTR { return real(corners[k]); });
  const real dt = motion.dt;

  std::optional<std::uint32_t> diverged;
  for (std::size_t i = span.begin; i < span.end; i += kLanes) {
    const std::size_t count = std::min(kLanes, span.end - i);
    typename Law::Agent self = load_agents<Law>(rules, state, i, load_species(state, i, count));
    Vector<D> acceleration = load<D>(effects.acceleration, i);
    store(Vector<D>(), effects.acceleration, i);
    if (!state.smoothed.empty()) {
      acceleration = law.smooth_acceleration(load<D>(state.smoothed, i), acceleration, self.traits);
      store(acceleration, next.smoothed, i);
    }

    const mask coincides = !equal(load(&effects.coincides[i]), bits());
    if (any(coincides)) {
      Vector<D> parting =
          law.parting_move(self, {motion.parting_key.first, motion.parting_key.second},
                           load(&state.id[i]), static_cast<std::uint32_t>(state.step));
      self.position = select(coincides, self.position + parting, self.position);
      std::fill_n(&effects.coincides[i], kLanes, 0);
    }
    self.velocity = law.next_velocity(self, acceleration, dt);
    self.position = add_scaled(self.position, dt, self.velocity);

    for (std::uint32_t lanes = lane_bits(first_lanes(count) && !law.is_sound(self)); lanes != 0;
         lanes &= lanes - 1) {
      const std::uint32_t id = state.id[i + std::countr_zero(lanes)];
      diverged = std::min(id, diverged.value_or(id));
    }

    if (motion.boundary == Boundary::kWrap && any(law.is_outside(self.position, box))) {
      self.position = law.wrap(self.position, box);
    }
    if (motion.boundary == Boundary::kWalls) self = law.stop_at_walls(self, box);
    store(self.position, next.position, i);
    store(self.velocity, next.velocity, i);
    if (!state.heading.empty())
      store(law.next_heading(self.heading, self.velocity), next.heading, i);
  }
  return diverged;
}

MoveKernel move_in(int dimensions) { return dimensions == 2 ? move<2> : move<3>; }

}  // namespace
}  // namespace shoal::core::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::core::cpu {

MoveKernel move_kernel(Simd simd, int dimensions) {
  return SHOAL_FOR_SIMD(simd, move_in)(dimensions);
}

}  // namespace shoal::core::cpu
#endif
