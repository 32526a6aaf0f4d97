#include "viewer/session/inspection.hpp"

#include <algorithm>

namespace shoal::core::live {
namespace {

/// More lines would hide the agent.
constexpr std::size_t kMostNeighborsShown = 200;

void add_neighbors(const reference::View& view, const Act& act, std::size_t row, std::size_t i,
                   Influence& influence) {
  double radius = 0;
  for (std::size_t column = 0; column < act.behavior->neighbors.size(); ++column) {
    radius = std::max(radius, act.law->radii(row, column));
  }
  if (radius < Bounds().high) influence.radius = radius;

  std::vector found = reference::find_neighbors(view, act, row, i).neighbors;
  influence.neighbor_count =
      act.law->heeds_only_nearest ? std::min<std::size_t>(found.size(), 1) : found.size();
  if (act.law->tolerance) return;
  const auto end = found.begin() + std::min(influence.neighbor_count, kMostNeighborsShown);
  std::ranges::partial_sort(found, end, {},
                            [](const auto& one) { return dot(one.offset, one.offset); });
  for (auto one = found.begin(); one != end; ++one) influence.neighbors.push_back(one->offset);
}

}  // namespace

std::optional<Inspection> inspect(const Simulation& simulation, std::uint32_t id, double time) {
  const State& state = simulation.state();
  const Model& model = simulation.model();
  const auto i = static_cast<std::size_t>(std::ranges::find(state.id, id) - state.id.begin());
  if (i == state.size()) return std::nullopt;

  const MotionData motion(model);
  const Point velocity = state.velocity.get(i);
  Inspection inspection{
      .id = id,
      .species = state.species[i],
      .position = state.position.get(i) + (time - simulation.time()) * velocity,
      .velocity = velocity,
      .heading = state.heading.empty() ? scalar::Algebra().unit(velocity) : state.heading.get(i),
      .body = motion.traits(state.species[i], id).radius};

  Director director;
  const Cue& cue = director.cue(simulation.scene(), model, simulation.stage(), simulation.time());
  const reference::View view{model, motion, state, cue};
  for (const Act& act : cue.acts) {
    const Behavior& behavior = *act.behavior;
    const auto row = std::ranges::find(behavior.actors, state.species[i]);
    if (row == behavior.actors.end() || behavior.is_response) continue;
    Influence influence{behavior.name, reference::evaluate(view, act, i).acceleration};
    if (behavior.type->kind == LawKind::kSight) {
      influence.range = act.law->range;
      influence.glimpses = reference::look_round(view, *act.law, i);
    } else if (!behavior.neighbors.empty()) {
      add_neighbors(view, act, row - behavior.actors.begin(), i, influence);
      const Table table = simulation.scene().behaviors()[behavior.table].at(simulation.time());
      if (const auto key = table.schema().find("view_angle"))
        influence.view_angle = table.number(*key);
    }
    inspection.influences.push_back(std::move(influence));
  }
  return inspection;
}

}  // namespace shoal::core::live
