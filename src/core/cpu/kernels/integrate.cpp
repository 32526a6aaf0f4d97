// Integration, collision response and boundaries, on SIMD vectors.
#include "core/cpu/kernels/kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/kernels/integrate.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace shoal::core::cpu::HWY_NAMESPACE {
namespace {

#include "core/cpu/kernels/lanes.inl"
// Must follow lanes.inl.
#include "core/cpu/kernels/agent_lanes.inl"

#define SHOAL_LAW_NAME Motion
#define SHOAL_LAW_FILE "core/behaviors/law/motion.inl"
#include "core/behaviors/law/wrap_law.inl"

#include "core/geometry/query/wrap_queries.inl"

/// Collide and slide, for agents that try to move from `from` to `wanted`.
HWY_NOINLINE HWY_FLATTEN void slide_lanes(const CollisionWorldView& collision_world,
                                          const Vector<3>& from, const Queries::Kinematics& wanted,
                                          const real& radius, const real& bounce, float dt,
                                          const mask& live, Queries::SlideResult& end) {
  end = Queries{collision_world}.slide(from, wanted, radius, bounce, dt, live);
}

HWY_INLINE void append_ids(std::vector<std::uint32_t>& list, mask selected,
                           const std::uint32_t* ids) {
  for (std::uint32_t lanes = lane_bits(selected); lanes != 0; lanes &= lanes - 1) {
    list.push_back(ids[std::countr_zero(lanes)]);
  }
}

HWY_NOINLINE void clear_flags(Column<std::uint8_t>& flags, IndexRange agents,
                              std::vector<std::uint32_t>& parents) {
  for (std::uint32_t i = agents.begin; i < agents.end; ++i) {
    if ((flags[i] & Accumulators::kReproduces) != 0) parents.push_back(i);
  }
  std::fill_n(&flags[agents.begin], kLanes, 0);
}

HWY_INLINE void take_bank(const State& state, Accumulators& accumulators, State& next,
                          std::size_t i) {
  if (state.bank.empty()) return;
  store(load(&accumulators.bank[i]) + 0.0, &next.bank[i]);
  store(real(0.0), &accumulators.bank[i]);
}

template <int D>
HWY_INLINE void wrap_and_count(Vector<D>& position, typename Motion<D>::Box& box,
                               const State& state, State& next, std::size_t i) {
  Motion<D> law;
  Vector<D> unwrapped = position;
  if (any(law.is_outside(position, box))) position = law.wrap(position, box);
  if (!state.image.empty())
    store(load<D>(state.image, i) + law.images_between(unwrapped, position, box), next.image, i);
}

/// Ranges end on a vector boundary or at the end of the state, so stores overrun only into padding.
template <int D, bool kHasObstacles>
HWY_FLATTEN StepResult integrate(const KernelConstants& constants,
                                 const CollisionWorldView& collision_world, const State& state,
                                 Accumulators& accumulators, State& next, IndexRange range) {
  using Law = Motion<D>;
  Law law;
  const MotionData& motion = constants.motion;
  const std::vector<double> corners = flatten_fields(motion.box);
  auto box =
      from_fields<typename Law::Box>([&](std::size_t k) HWY_ATTR { return real(corners[k]); });
  const real dt = motion.dt;

  // Most scenes give every agent the same drag, and its factors take long to find.
  real drag = 0.0;
  auto factors = law.drag_factors(drag, dt);

  StepResult result;
  for (std::size_t i = range.begin; i < range.end; i += kLanes) {
    const std::size_t count = std::min(kLanes, range.end - i);
    typename Law::Agent self = load_agents<Law>(constants, state, i, load_species(state, i, count));
    Vector<D> acceleration = load<D>(accumulators.acceleration, i);
    store(Vector<D>(), accumulators.acceleration, i);
    if (!state.smoothed.empty()) {
      acceleration = law.smooth_acceleration(load<D>(state.smoothed, i), acceleration, self.params);
      store(acceleration, next.smoothed, i);
    }
    if (!accumulators.unsmoothed.empty()) {
      acceleration = acceleration + load<D>(accumulators.unsmoothed, i);
      store(Vector<D>(), accumulators.unsmoothed, i);
    }

    take_bank(state, accumulators, next, i);

    const bits flags = load(&accumulators.flags[i]);
    const auto has = [&](std::uint32_t flag) HWY_ATTR { return equal(flags & flag, flag); };
    if (any(!equal(flags, 0U))) clear_flags(accumulators.flags, {i, i + count}, result.parents);
    const mask coincident = has(Accumulators::kCoincident);
    if (any(coincident)) {
      Vector<D> jitter = law.jitter(self, {motion.jitter_key.first, motion.jitter_key.second},
                                    self.id, static_cast<std::uint32_t>(state.step));
      self.position = select(coincident, self.position + jitter, self.position);
    }
    if (any(!equal(self.params.drag, drag))) {
      drag = self.params.drag;
      factors = law.drag_factors(drag, dt);
    }
    auto factors_now = factors;
    if (!accumulators.heading_rule.empty()) {
      const mask is_assigned = has(Accumulators::kSetsVelocity);
      Vector<D> steered = load<D>(accumulators.heading_rule, i);
      store(Vector<D>(), accumulators.heading_rule, i);
      acceleration = select(is_assigned, acceleration, acceleration + steered);
      self.velocity = select(is_assigned, steered, self.velocity);
      factors_now = law.drag_unless(is_assigned, factors, dt);
    }
    self.velocity = law.next_velocity(self, acceleration, factors_now);
    self.position = add_scaled(self.position, dt, self.velocity);

    const mask is_valid = law.is_bounded(self);
    append_ids(result.diverged, first_lanes(count) && !is_valid, &state.id[i]);
    append_ids(result.dead,
               first_lanes(count) && (law.dies(self, dt) || has(Accumulators::kKilled)),
               &state.id[i]);

    typename Law::Agent free = self;
    if (motion.boundary == Boundary::kWalls) self = law.collide_with_walls(self, box);
    if constexpr (kHasObstacles) {
      Queries::SlideResult end;
      slide_lanes(collision_world, to_3d(load<D>(state.position, i)),
                  {to_3d(self.position), to_3d(self.velocity)}, real(self.params.radius),
                  real(self.params.bounce), static_cast<float>(motion.dt),
                  first_lanes(count) && is_valid, end);
      self.position = Vector<D>(end.position);
      self.velocity = Vector<D>(end.velocity);
      append_ids(result.pinched, end.is_pinched, &state.id[i]);
    }
    if ((kHasObstacles || motion.boundary == Boundary::kWalls) && any(self.params.min_speed > 0.0))
      self.velocity = law.keep_moving(self, free, load<D>(state.position, i), dt);
    if (motion.boundary == Boundary::kWrap) wrap_and_count<D>(self.position, box, state, next, i);

    store(self.position, next.position, i);
    store(self.velocity, next.velocity, i);
    if (!state.heading.empty())
      store(law.next_heading(self.heading, self.velocity), next.heading, i);
  }
  return result;
}

IntegrateKernel select_integrate(int dimensions, bool has_obstacles) {
  if (has_obstacles) return dimensions == 2 ? integrate<2, true> : integrate<3, true>;
  return dimensions == 2 ? integrate<2, false> : integrate<3, false>;
}

}  // namespace
}  // namespace shoal::core::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::core::cpu {

IntegrateKernel integrate_kernel(Simd simd, int dimensions, bool has_obstacles) {
  return SHOAL_FOR_SIMD(simd, select_integrate)(dimensions, has_obstacles);
}

}  // namespace shoal::core::cpu
#endif
