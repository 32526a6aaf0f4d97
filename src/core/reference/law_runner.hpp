#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <vector>

#include "core/geometry/collision_world.hpp"
#include "core/reference/reference_backend.hpp"

/// Evaluates any law for one agent, by brute force over all the others.
namespace shoal::core::reference {

/// The inverse of `flatten`. Fields that are not given are zero.
template <class Struct>
Struct from_fields(const std::vector<double>& given) {
  std::array<double, sizeof(Struct) / sizeof(double)> fields{};
  std::ranges::copy(given, fields.begin());
  return std::bit_cast<Struct>(fields);
}

template <class Law>
typename Law::Agent agent_at(const StepContext& context, std::size_t i) {
  const State& state = context.state;
  return {.position = state.position.get(i),
          .velocity = state.velocity.get(i),
          .heading = state.heading.empty() ? Vec3d() : state.heading.get(i),
          .params = std::bit_cast<typename Law::AgentParams>(
              context.motion.agent_params(state.species[i], state.id[i])),
          .id = state.id[i],
          .age = state.age_in_steps(i) * context.motion.dt,
          .bank = state.bank.empty() ? 0 : state.bank[i],
          .alarm = state.alarm.empty() ? 0 : state.alarm[i]};
}

template <class Law>
void set_guidance(Law& law, const typename Law::Sums& sums, const typename Law::Agent& self,
                  const typename Law::Constants& constants, Effect& effect) {
  if constexpr (requires { &Law::guidance; })
    effect.guidance = std::bit_cast<decltype(effect.guidance)>(law.guidance(sums, self, constants));
}

template <class Law>
Effect run_unary(const StepContext& context, const ActiveBehavior& active, std::size_t /*row*/,
                 std::size_t i) {
  const auto constants = from_fields<typename Law::Constants>(active.law->constants);
  Law law = make_law<Law>(*active.law);
  typename Law::Agent self = agent_at<Law>(context, i);
  if constexpr (requires { &Law::next_progress; }) {
    const int slot = active.behavior->progress_slot;
    if (slot >= 0) self.progress = context.state.progress[slot][i];
    const auto sums = law.scan_points(self, constants);
    Effect effect{.acceleration = law.acceleration(sums, self, constants),
                  .progress = law.next_progress(sums, constants)};
    set_guidance(law, sums, self, constants, effect);
    return effect;
  } else {
    return {.acceleration = law.acceleration(self, constants)};
  }
}

template <class Law>
Effect run_raycast(const StepContext& context, const ActiveBehavior& active, std::size_t /*row*/,
                   std::size_t i) {
  const std::vector<RaySample> samples = cast_rays(context, *active.law, i);
  if (samples[0].is_clear) return {};
  const Vec3d direction =
      std::ranges::max(std::span(samples).subspan(1), {}, &RaySample::rank).direction;
  const auto constants = from_fields<typename Law::Constants>(active.law->constants);
  return {.acceleration = Law().acceleration(direction, agent_at<Law>(context, i), constants)};
}

template <class Law>
Effect run_pairs(const StepContext& context, const ActiveBehavior& active, std::size_t row,
                 std::size_t i) {
  Law law = make_law<Law>(*active.law);
  const Behavior& behavior = *active.behavior;
  const State& state = context.state;
  const auto constants = from_fields<typename Law::Constants>(active.law->constants);
  const typename Law::Agent self = agent_at<Law>(context, i);

  // By the neighbor's species.
  std::vector<typename Law::Pair> pairs(context.model.species.size());
  for (std::size_t column = 0; column < behavior.neighbors.size(); ++column) {
    std::vector<double> fields;
    for (const Matrix& field : active.law->pair_fields) fields.push_back(field(row, column));
    pairs[behavior.neighbors[column]] = from_fields<typename Law::Pair>(fields);
  }

  const Neighborhood found = find_neighbors(context, active, row, i);
  typename Law::Sums sums = law.no_neighbors();
  for (const auto& [offset, j] : found.neighbors) {
    // A response comes right after the behavior whose `when` weights its neighbors.
    if (behavior.is_response && behavior.is_weighted &&
        evaluate(context, (&active)[-1], j).weight < 0.5)
      continue;
    const typename Law::Neighbor other{
        .offset = offset,
        .distance_squared = dot(offset, offset) + law.MIN_DISTANCE_SQUARED,
        .heading = state.heading.empty() ? Vec3d() : state.heading.get(j),
        .velocity = state.velocity.get(j),
        .is_other = true,
        .id = state.id[j],
        .alarm = state.alarm.empty() ? 0 : state.alarm[j]};
    sums = law.add_neighbor(sums, self, other, pairs[state.species[j]], constants);
  }
  if constexpr (requires { &Law::add_surface; }) {
    if (const auto surface = find_surface(context, *active.law, i)) {
      sums = law.add_surface(sums, self,
                             {.offset = surface->offset,
                              .distance_squared = dot(surface->offset, surface->offset),
                              .velocity = surface->velocity,
                              .is_other = true},
                             constants);
    }
  }

  Effect effect{.coincident = found.coincident};
  set_guidance(law, sums, self, constants, effect);
  effect.acceleration = law.acceleration(sums, self, constants);
  if constexpr (requires { &Law::next_bank; }) effect.bank = law.next_bank(sums, self, constants);
  if constexpr (requires { &Law::is_killed; }) {
    effect.kills = law.is_killed(sums, self, constants) &&
                   CollisionWorld::is_in_sight(context.input.collision_world, self.position,
                                               law.killer_offset(sums));
    for (const auto& [offset, j] : found.neighbors) {
      if (length(offset - law.killer_offset(sums)) == 0) effect.killer = state.id[j];
    }
  }
  return effect;
}

/// `row` is the index of agent `i`'s species among the behavior's actors.
using LawFunction = Effect (*)(const StepContext&, const ActiveBehavior&, std::size_t row,
                               std::size_t i);

/// The variant of a law that has these options. A 2D world is a 3D one in which every z is 0.
template <LawKind kKind, template <int, int> class Law, int kOptions = 0>
LawFunction variant(int options) {
  if constexpr (kOptions + 1 < Law<3, 0>().VARIANTS) {
    if (options != kOptions) return variant<kKind, Law, kOptions + 1>(options);
  }
  if constexpr (kKind == LawKind::kUnary) {
    return run_unary<Law<3, kOptions>>;
  } else if constexpr (kKind == LawKind::kRaycast) {
    return run_raycast<Law<3, kOptions>>;
  } else {
    return run_pairs<Law<3, kOptions>>;
  }
}

}  // namespace shoal::core::reference
