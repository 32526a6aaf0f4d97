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

/// What `locomote` has decided for a vector of agents.
template <int D>
struct Steered {
  Vector<D> heading;
  mask is_steered;
  mask is_placed;
};

/// Takes the agents' guidance out of the accumulators, and lifts their minimum speeds by it.
template <int D>
HWY_INLINE typename Motion<D>::Guidance take_guidance(typename Motion<D>::Agent& self, real dt,
                                                      const State& state,
                                                      Accumulators& accumulators, State& next,
                                                      std::size_t i) {
  auto guidance = from_fields<typename Motion<D>::Guidance>([&](std::size_t k) HWY_ATTR {
    Column<float>& totals = accumulators.guidance[k];
    const real total = totals.empty() ? real(0.0) : load(&totals[i]);
    if (!totals.empty()) store(real(0.0), &totals[i]);
    return total;
  });
  if (!state.alarm.empty()) store(guidance.alarm, &next.alarm[i]);
  if (!state.stopping.empty()) {
    const real stopping = Motion<D>().next_stopping(load(&state.stopping[i]), guidance, dt);
    store(stopping + 0.0, &next.stopping[i]);
    self.params.min_speed = self.params.min_speed * (1.0 - stopping);
  }
  return guidance;
}

/// Runs the scalar locomotion on each lane. The vectors of `next` carry the values there and back.
template <int D>
HWY_NOINLINE HWY_FLATTEN void locomote(const Locomotor& locomotor, const real& support, State& next,
                                       IndexRange agents, Steered<D>& steered) {
  std::array<Locomotion, kLanes> motions;
  for (std::size_t k = 0; k < agents.size(); ++k)
    motions[k] = {next.position.get(agents.begin + k), next.velocity.get(agents.begin + k)};
  locomotor.apply(agents.begin, std::span(motions).first(agents.size()),
                  reinterpret_cast<const float*>(&support), next);
  std::uint32_t is_steered = 0;
  std::uint32_t is_placed = 0;
  for (std::size_t k = 0; k < agents.size(); ++k) {
    if (!motions[k].is_steered) continue;
    is_steered |= 1U << k;
    is_placed |= (motions[k].is_placed ? 1U : 0U) << k;
    next.position.set(agents.begin + k, motions[k].position);
    next.velocity.set(agents.begin + k, motions[k].velocity);
    if (!next.heading.empty()) next.heading.set(agents.begin + k, motions[k].heading);
  }
  if (!next.heading.empty()) steered.heading = load<D>(next.heading, agents.begin);
  steered.is_steered = lanes_of(is_steered);
  steered.is_placed = lanes_of(is_placed);
}

/// Walls and obstacles, for the `lanes` of the agents from `i` on.
template <int D, bool kHasObstacles>
HWY_INLINE void collide(typename Motion<D>::Agent& self, typename Motion<D>::Box& box, mask lanes,
                        const MotionData& motion, const StepInput& input, const State& state,
                        std::size_t i, StepResult& result) {
  Motion<D> law;
  typename Motion<D>::Agent free = self;
  if (motion.boundary == Boundary::kWalls) self = law.collide_with_walls(self, box);
  if constexpr (kHasObstacles) {
    Queries::SlideResult end;
    slide_lanes(input.collision_world, to_3d(load<D>(state.position, i)),
                {to_3d(self.position), to_3d(self.velocity)}, real(self.params.radius),
                real(self.params.bounce), static_cast<float>(motion.dt), lanes, end);
    self.position = Vector<D>(end.position);
    self.velocity = Vector<D>(end.velocity);
    append_ids(result.pinched, end.is_pinched, &state.id[i]);
    if (input.reports_touches) append_ids(result.touched, end.has_hit, &state.id[i]);
  }
  if ((kHasObstacles || motion.boundary == Boundary::kWalls) && any(self.params.min_speed > 0.0))
    self.velocity = law.keep_moving(self, free, load<D>(state.position, i), motion.dt);
}

/// Takes the sum of the accelerations out of the accumulators, and smooths what may be.
template <int D>
HWY_INLINE Vector<D> take_acceleration(typename Motion<D>::Agent& self, const State& state,
                                       Accumulators& accumulators, State& next, std::size_t i) {
  Vector<D> acceleration = load<D>(accumulators.acceleration, i);
  store(Vector<D>(), accumulators.acceleration, i);
  if (!state.smoothed.empty()) {
    acceleration =
        Motion<D>().smooth_acceleration(load<D>(state.smoothed, i), acceleration, self.params);
    store(acceleration, next.smoothed, i);
  }
  if (!accumulators.unsmoothed.empty()) {
    acceleration = acceleration + load<D>(accumulators.unsmoothed, i);
    store(Vector<D>(), accumulators.unsmoothed, i);
  }
  return acceleration;
}

/// The rest of the step of agents that have moved freely, in a scene with locomotion. Returns their
/// headings.
template <int D, bool kHasObstacles>
HWY_INLINE Vector<D> finish_locomotion(typename Motion<D>::Agent& self,
                                       typename Motion<D>::Box& box, real support,
                                       const MotionData& motion, const StepInput& input,
                                       const State& state, State& next, IndexRange agents,
                                       StepResult& result) {
  const std::size_t i = agents.begin;
  Steered<D> steered{};
  store(self.position, next.position, i);
  store(self.velocity, next.velocity, i);
  locomote({input, motion, state}, support, next, agents, steered);
  self.position = load<D>(next.position, i);
  self.velocity = load<D>(next.velocity, i);
  self.params.min_speed = zero_unless(!steered.is_steered, self.params.min_speed);
  if (const mask swept = first_lanes(agents.size()) && !steered.is_placed; any(swept)) {
    collide<D, kHasObstacles>(self, box, swept, motion, input, state, i, result);
    self.position = select(swept, self.position, load<D>(next.position, i));
    self.velocity = select(swept, self.velocity, load<D>(next.velocity, i));
  }
  return select(steered.is_steered, steered.heading,
                Motion<D>().next_heading(self.heading, self.velocity));
}

/// The ids of those whose motion is no longer finite, and of those who die.
template <int D>
HWY_INLINE mask report_fates(typename Motion<D>::Agent& self, mask lanes, mask is_killed, real dt,
                             const std::uint32_t* ids, StepResult& result) {
  const mask is_valid = Motion<D>().is_bounded(self);
  append_ids(result.diverged, lanes && !is_valid, ids);
  append_ids(result.dead, lanes && (Motion<D>().dies(self, dt) || is_killed), ids);
  return lanes && is_valid;
}

/// Ranges end on a vector boundary or at the end of the state, so stores overrun only into padding.
template <int D, bool kHasObstacles, bool kIsGuided>
HWY_FLATTEN StepResult integrate(const KernelConstants& constants, const StepInput& input,
                                 const State& state, Accumulators& accumulators, State& next,
                                 IndexRange range) {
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
    Vector<D> acceleration = take_acceleration<D>(self, state, accumulators, next, i);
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
    typename Law::Guidance guidance{};
    if constexpr (kIsGuided) guidance = take_guidance<D>(self, dt, state, accumulators, next, i);
    self.velocity = law.next_velocity(self, acceleration, factors_now);
    if constexpr (kIsGuided) {
      self = law.move_guided(self, guidance, dt);
    } else {
      self.position = add_scaled(self.position, dt, self.velocity);
    }

    const mask valid = report_fates<D>(self, first_lanes(count), has(Accumulators::kKilled), dt,
                                       &state.id[i], result);
    if (kIsGuided && input.locomotion && result.diverged.empty()) {
      self.heading = finish_locomotion<D, kHasObstacles>(self, box, guidance.support, motion, input,
                                                         state, next, {i, i + count}, result);
    } else {
      collide<D, kHasObstacles>(self, box, valid, motion, input, state, i, result);
      if (!state.heading.empty()) self.heading = law.next_heading(self.heading, self.velocity);
    }
    if (motion.boundary == Boundary::kWrap) wrap_and_count<D>(self.position, box, state, next, i);

    store(self.position, next.position, i);
    store(self.velocity, next.velocity, i);
    if (!state.heading.empty()) store(self.heading, next.heading, i);
  }
  return result;
}

template <bool kIsGuided>
IntegrateKernel select_variant(int dimensions, bool has_obstacles) {
  if (has_obstacles)
    return dimensions == 2 ? integrate<2, true, kIsGuided> : integrate<3, true, kIsGuided>;
  return dimensions == 2 ? integrate<2, false, kIsGuided> : integrate<3, false, kIsGuided>;
}

IntegrateKernel select_integrate(int dimensions, bool has_obstacles, bool is_guided) {
  return (is_guided ? select_variant<true> : select_variant<false>)(dimensions, has_obstacles);
}

}  // namespace
}  // namespace shoal::core::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::core::cpu {

IntegrateKernel integrate_kernel(Simd simd, int dimensions, bool has_obstacles, bool is_guided) {
  return SHOAL_FOR_SIMD(simd, select_integrate)(dimensions, has_obstacles, is_guided);
}

}  // namespace shoal::core::cpu
#endif
