#include "core/sim/agent_inspection.hpp"

#include <algorithm>

#include "core/model/compile/compile_behaviors.hpp"
#include "core/reference/reference_backend.hpp"
#include "core/scene/look_keys.hpp"

namespace shoal::core {
namespace {

/// More lines would hide the agent.
constexpr std::size_t kMaxNeighborsShown = 200;

void add_neighbors(const reference::StepContext& view, const ActiveBehavior& active,
                   std::size_t row, std::size_t i, BehaviorInfluence& influence) {
  double radius = 0;
  for (std::size_t column = 0; column < active.behavior->neighbors.size(); ++column) {
    radius = std::max(radius, active.law->radii(row, column));
  }
  if (radius < Bounds().high) influence.radius = radius;

  std::vector found = reference::find_neighbors(view, active, row, i).neighbors;
  influence.neighbor_count = active.law->enough_neighbors > 0
                                 ? std::min<std::size_t>(found.size(), active.law->enough_neighbors)
                                 : found.size();
  if (active.law->tolerance) return;
  const auto end = found.begin() + std::min(influence.neighbor_count, kMaxNeighborsShown);
  std::ranges::partial_sort(
      found, end, {}, [](const auto& neighbor) { return dot(neighbor.offset, neighbor.offset); });
  for (auto neighbor = found.begin(); neighbor != end; ++neighbor)
    influence.neighbors.push_back(neighbor->offset);
}

/// Evaluates the behavior once for each term, with the weights of the others at 0.
std::vector<BehaviorInfluence::Term> terms_of(const Simulation& simulation,
                                              const reference::StepContext& view,
                                              ActiveBehavior active, std::size_t i) {
  const Behavior& behavior = *active.behavior;
  std::vector<BehaviorInfluence::Term> terms;
  for (const std::string_view term : behavior.type->terms) {
    Scene scene = simulation.scene();
    for (const std::string_view other : behavior.type->terms) {
      if (other != term) scene.behaviors()[behavior.table].set(other, 0, "inspection");
    }
    const LawData law = prepare_law(scene, view.model, behavior, simulation.time(),
                                    simulation.animator().target_finder(scene));
    active.law = &law;
    terms.push_back({std::string(term), reference::evaluate(view, active, i).acceleration});
  }
  return terms;
}

}  // namespace

std::optional<AgentInspection> inspect(const Simulation& simulation, std::uint32_t id,
                                       double time) {
  const State& state = simulation.state();
  const Model& model = simulation.model();
  const auto i = static_cast<std::size_t>(std::ranges::find(state.id, id) - state.id.begin());
  if (i == state.size()) return std::nullopt;

  const MotionData motion(model);
  const Vec3d velocity = state.velocity.get(i);
  AgentInspection inspection{
      .id = id,
      .species = state.species[i],
      .position = state.position.get(i) + (time - simulation.time()) * velocity,
      .velocity = velocity,
      .heading = state.heading.empty() ? scalar::Algebra().unit(velocity) : state.heading.get(i),
      .radius = motion.agent_params(state.species[i], id).radius};

  for (std::size_t k = 0; k < model.attributes.size(); ++k)
    inspection.attributes.push_back(state.attributes[k][i]);

  BehaviorScheduler scheduler;
  const StepInput& input = scheduler.prepare_step(simulation.scene(), model, simulation.animator(),
                                                  simulation.time(), simulation.asset_finder());
  const reference::StepContext view{model, motion, state, input};
  for (const ActiveBehavior& active : input.behaviors) {
    const Behavior& behavior = *active.behavior;
    const auto row = std::ranges::find(behavior.actors, state.species[i]);
    if (row == behavior.actors.end() || behavior.is_auxiliary()) continue;
    BehaviorInfluence influence{behavior.name, reference::evaluate(view, active, i).acceleration};
    influence.terms = terms_of(simulation, view, active, i);
    if (influence.terms.empty()) influence.terms = {{behavior.name, influence.acceleration}};
    if (behavior.type->kind == LawKind::kRaycast) {
      influence.range = active.law->range;
      influence.rays = reference::cast_rays(view, *active.law, i);
    } else if (!behavior.neighbors.empty()) {
      add_neighbors(view, active, row - behavior.actors.begin(), i, influence);
      const Table table = simulation.scene().behaviors()[behavior.table].at(simulation.time());
      if (const auto key = table.schema().find("view_angle"))
        influence.view_angle = table.number(*key);
    }
    inspection.influences.push_back(std::move(influence));
  }
  return inspection;
}

std::shared_ptr<const AgentInspection> inspect_highlighted(const Simulation& simulation,
                                                           double time) {
  const Table& look = simulation.scene().look();
  const Key key = keys_of<LookKeys>().highlight;
  if (!look.is_set(key)) return nullptr;
  std::optional<AgentInspection> found = inspect(simulation, look.integer(key), time);
  return found ? std::make_shared<AgentInspection>(std::move(*found)) : nullptr;
}

}  // namespace shoal::core
