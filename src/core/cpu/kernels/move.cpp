// Integration, collision response and boundaries, on SIMD vectors.
#include "core/cpu/kernels/kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/kernels/move.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace shoal::core::cpu::HWY_NAMESPACE {
namespace {

#include "core/cpu/kernels/lanes.inl"
// Must follow lanes.inl.
#include "core/cpu/kernels/agents.inl"

#define SHOAL_LAW_NAME Motion
#define SHOAL_LAW_FILE "core/behaviors/law/motion.inl"
#include "core/behaviors/law/wrap_law.inl"

#include "core/geometry/query/wrap_queries.inl"

/// Collide and slide: moves agents from `from` toward `end`, and corrects `end` for contacts.
HWY_NOINLINE HWY_FLATTEN void slide_lanes(const SetView& set, const Vector<3>& from,
                                          Queries::Slide& end, const real& radius,
                                          const real& bounce, float dt, const mask& live) {
  end = Queries{set}.slide(from, end, radius, bounce, dt, live);
}

HWY_INLINE void note(std::vector<std::uint32_t>& list, mask chosen, const std::uint32_t* ids) {
  for (std::uint32_t lanes = lane_bits(chosen); lanes != 0; lanes &= lanes - 1) {
    list.push_back(ids[std::countr_zero(lanes)]);
  }
}

/// Ranges end on a vector boundary or at the end of the state, so stores overrun only into padding.
template <int D, bool kHasObstacles>
HWY_FLATTEN Casualties move(const Rules& rules, const SetView& set, const State& state,
                            Effects& effects, State& next, Span span) {
  using Law = Motion<D>;
  Law law;
  const MotionData& motion = rules.motion;
  const std::vector<double> corners = fields_of(motion.box);
  auto box =
      from_fields<typename Law::Box>([&](std::size_t k) HWY_ATTR { return real(corners[k]); });
  const real dt = motion.dt;

  Casualties casualties;
  for (std::size_t i = span.begin; i < span.end; i += kLanes) {
    const std::size_t count = std::min(kLanes, span.end - i);
    typename Law::Agent self = load_agents<Law>(rules, state, i, load_species(state, i, count));
    Vector<D> acceleration = load<D>(effects.acceleration, i);
    store(Vector<D>(), effects.acceleration, i);
    if (!state.smoothed.empty()) {
      acceleration = law.smooth_acceleration(load<D>(state.smoothed, i), acceleration, self.traits);
      store(acceleration, next.smoothed, i);
    }
    if (!effects.unsmoothed.empty()) {
      acceleration = acceleration + load<D>(effects.unsmoothed, i);
      store(Vector<D>(), effects.unsmoothed, i);
    }

    if (!state.bank.empty()) {
      store(load(&effects.bank[i]) + 0.0, &next.bank[i]);
      store(real(0.0), &effects.bank[i]);
    }

    const bits marks = load(&effects.marks[i]);
    const auto has = [&](std::uint32_t flag) HWY_ATTR { return equal(marks & flag, flag); };
    if (any(!equal(marks, 0U))) std::fill_n(&effects.marks[i], kLanes, 0);
    const mask coincides = has(Effects::kCoincides);
    if (any(coincides)) {
      Vector<D> parting =
          law.parting_move(self, {motion.parting_key.first, motion.parting_key.second}, self.id,
                           static_cast<std::uint32_t>(state.step));
      self.position = select(coincides, self.position + parting, self.position);
    }
    self.velocity = law.next_velocity(self, acceleration, dt);
    self.position = add_scaled(self.position, dt, self.velocity);

    const mask is_sound = law.is_sound(self);
    note(casualties.diverged, first_lanes(count) && !is_sound, &state.id[i]);
    note(casualties.dead, first_lanes(count) && (law.dies(self, dt) || has(Effects::kKilled)),
         &state.id[i]);

    if (motion.boundary == Boundary::kWalls) self = law.stop_at_walls(self, box);
    if constexpr (kHasObstacles) {
      Queries::Slide end{in_space(self.position), in_space(self.velocity)};
      slide_lanes(set, in_space(load<D>(state.position, i)), end, real(self.traits.radius),
                  real(self.traits.bounce), static_cast<float>(motion.dt),
                  first_lanes(count) && is_sound);
      self.position = Vector<D>(end.position);
      self.velocity = Vector<D>(end.velocity);
    }
    if (motion.boundary == Boundary::kWrap && any(law.is_outside(self.position, box))) {
      self.position = law.wrap(self.position, box);
    }
    store(self.position, next.position, i);
    store(self.velocity, next.velocity, i);
    if (!state.heading.empty())
      store(law.next_heading(self.heading, self.velocity), next.heading, i);
  }
  return casualties;
}

MoveKernel move_in(int dimensions, bool has_obstacles) {
  if (has_obstacles) return dimensions == 2 ? move<2, true> : move<3, true>;
  return dimensions == 2 ? move<2, false> : move<3, false>;
}

}  // namespace
}  // namespace shoal::core::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::core::cpu {

MoveKernel move_kernel(Simd simd, int dimensions, bool has_obstacles) {
  return SHOAL_FOR_SIMD(simd, move_in)(dimensions, has_obstacles);
}

}  // namespace shoal::core::cpu
#endif
