#include "core/sim/events/catches.hpp"

#include "core/reference/reference_backend.hpp"
#include "core/sim/queries/agent_index.hpp"

namespace shoal::core {
namespace {

/// Their ids in the index are their indices in the state.
AgentIndex::Agents hunters_of(const Behavior& response, const State& state) {
  AgentIndex::Agents hunters;
  for (std::uint32_t i = 0; i < state.size(); ++i) {
    if (std::ranges::count(response.neighbors, state.species[i]) == 0) continue;
    hunters.ids.push_back(i);
    hunters.species.push_back(state.species[i]);
    hunters.positions.push_back(to_vec3(state.position.get(i)));
  }
  return hunters;
}

reference::Effect effect_on_prey(const reference::StepContext& context,
                                 const ActiveBehavior& response, const AgentIndex& hunters,
                                 std::uint32_t prey) {
  std::vector<std::uint32_t> involved = {prey};
  for (const Neighbor& hunter :
       hunters.within(context.state.position.get(prey), response.law->max_radius())) {
    if (hunter.id != prey) involved.push_back(hunter.id);
  }
  if (involved.size() == 1) return {};
  // A hunter's `when` may depend on any agent.
  if (response.behavior->is_weighted) return reference::evaluate(context, response, prey);
  const State nearby = subset_of(context.state, involved);
  return reference::evaluate({context.model, context.motion, nearby, context.input}, response, 0);
}

}  // namespace

std::vector<std::optional<std::uint32_t>> find_catchers(const State& before,
                                                        std::span<const std::uint32_t> dead,
                                                        const Model& model, const StepInput& input,
                                                        const ThreadPool& workers) {
  const MotionData motion = input.species ? input.species->motion : MotionData(model);
  const auto has_other_cause = [&](std::uint32_t i) {
    const double lifespan = motion.agent_params(before.species[i], before.id[i]).lifespan;
    return input.writes(language::Target::kDead) ||
           (before.age_in_steps(i) + 2.0) * motion.dt >= lifespan;
  };
  std::vector<std::optional<std::uint32_t>> catchers(dead.size());
  std::vector<char> is_certain(dead.size());
  for (const ActiveBehavior& active : input.behaviors) {
    if (!active.behavior->is_response) continue;
    const AgentIndex hunters(hunters_of(*active.behavior, before), model.world, workers);
    workers.for_each(dead.size(), 16, [&](std::size_t k) {
      if (is_certain[k] != 0 ||
          std::ranges::count(active.behavior->actors, before.species[dead[k]]) == 0)
        return;
      const reference::Effect effect =
          effect_on_prey({model, motion, before, input}, active, hunters, dead[k]);
      is_certain[k] = effect.kills ? 1 : 0;
      // A catch at the very edge of its radius may be a miss in double precision.
      if (effect.killer && (effect.kills || !has_other_cause(dead[k]))) catchers[k] = effect.killer;
    });
  }
  return catchers;
}

}  // namespace shoal::core
