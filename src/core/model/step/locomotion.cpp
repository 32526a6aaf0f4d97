#include "core/model/step/locomotion.hpp"

#include <bit>

#include "core/geometry/queries.hpp"

namespace shoal::core {
namespace scalar {
namespace {

struct LocomotionLaw : Queries {
  static constexpr int DIMENSIONS = 3;
  LocomotionView locomotion;

// As in behaviors/law/wrap_law.inl.
#if defined(__GNUC__) && !defined(__clang__)
#define const
#endif
// clang-format off
#include "core/behaviors/law/common.inl"
#include "core/behaviors/law/motion.inl"
#include "core/behaviors/locomotion/locomotion.inl"
// clang-format on
#undef const
};

}  // namespace
}  // namespace scalar

namespace {

using Mover = scalar::LocomotionLaw::Mover;

void load_mover(const State& state, std::size_t i, Mover& mover) {
  mover.state = state.state[i];
  mover.support = state.support[i];
  mover.anchor = state.anchor.get(i);
  mover.normal = state.normal.get(i);
  mover.timer = state.timer[i];
  mover.height = state.height[i];
}

void store_mover(const Mover& mover, std::size_t i, State& next) {
  next.state[i] = static_cast<float>(mover.state);
  next.support[i] = static_cast<float>(mover.support);
  next.anchor.set(i, mover.anchor);
  next.normal.set(i, mover.normal);
  next.timer[i] = static_cast<float>(mover.timer);
  next.height[i] = static_cast<float>(mover.height);
}

}  // namespace

void add_ground_velocities(Frame& frame, const LocomotionInput& locomotion, double dt) {
  scalar::LocomotionLaw law{{}, locomotion.view()};
  for (std::size_t i = 0; i < frame.state.size() && locomotion.obstacles_move; ++i) {
    const Mover walker{.support = frame.support[i]};
    const LocomotionRule& rule = locomotion.rules[frame.species[i]];
    if (frame.state[i] != law.STATE_WALKING || !law.has_support(walker, rule)) continue;
    const Vec3d carried = law.carry(law.support_index(walker, rule), to_vec3d(frame.position[i]));
    frame.velocity[i] = to_vec3(to_vec3d(frame.velocity[i]) + (1 / dt) * carried);
  }
}

[[gnu::flatten]] void Locomotor::apply(std::size_t first, std::span<Locomotion> motions,
                                       const float* support, State& next) const {
  using Law = scalar::LocomotionLaw;
  Law law{{input_.collision_world}, input_.locomotion->view()};
  const bool has_states = !state_.state.empty();
  for (std::size_t k = 0, i = first; k < motions.size(); ++k, ++i) {
    Locomotion& motion = motions[k];
    const SpeciesId species = state_.species[i];
    if (!has_states && law.locomotion.rules.at[species].kind == LOCOMOTION_NONE) continue;

    Law::Agent self{
        .position = state_.position.get(i),
        .velocity = state_.velocity.get(i),
        .heading = state_.heading.empty() ? Vec3d() : state_.heading.get(i),
        .params = std::bit_cast<Law::AgentParams>(motion_.agent_params(species, state_.id[i])),
        .id = state_.id[i],
        .alarm = state_.alarm.empty() ? 0 : state_.alarm[i]};
    Mover mover{.position = motion.position, .velocity = motion.velocity, .heading = self.heading};
    if (has_states) {
      load_mover(state_, i, mover);
      self.params.min_speed *= 1 - next.stopping[i];
    }
    mover = law.locomote(mover, self, species, has_states ? support[k] : 0,
                         static_cast<std::uint32_t>(state_.step), motion_.dt);
    motion = {mover.position, mover.velocity, mover.heading, mover.is_steered, mover.is_placed};
    if (!has_states) continue;
    store_mover(mover, i, next);
    if (law.is_on_approach_or_perch(mover)) next.stopping[i] = 1;
  }
}

}  // namespace shoal::core
