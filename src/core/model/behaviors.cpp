#include "core/model/behaviors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "core/model/casting.hpp"

namespace shoal::core {
namespace {

const BehaviorKeys& keys() { return keys_of<BehaviorKeys>(); }

std::vector<SpeciesId> find_neighbors(const Scene& scene, const Model& model, const Table& table,
                                      const Behavior& behavior) {
  const Key key = table.schema().key(behavior.type->neighbor_key);
  const Value* value = table.find(key);
  if (value == nullptr) return behavior.actors;
  const bool is_aim = std::ranges::count(behavior.aims, key, &Aim::key) > 0;
  const bool is_point = value->is<Value::Keyframes>() ||
                        (value->is<Value::List>() && !value->as<Value::List>().empty() &&
                         value->as<Value::List>()[0].is_number());
  if (is_aim && std::ranges::count(model.species_names(), table.text(key)) +
                        std::ranges::count(names_of(scene.species()), table.text(key)) >
                    0) {
    table.reject(key, "names both a target and a species; rename one of them");
  }
  return is_aim || is_point ? std::vector<SpeciesId>() : find_species(scene, model, table, key);
}

/// Resolves a behavior's species, targets and time range. Its law is not yet prepared.
Behavior cast_behavior(const Scene& scene, const Model& model, std::size_t index) {
  const Table& table = scene.behaviors()[index];
  Behavior behavior{.name = table.name(),
                    .table = index,
                    .type = find_behavior_type(table.text(keys().type)),
                    .window = window_of(table, keys().start, keys().end, table.number(keys().fade)),
                    .aims = find_aims(scene, table)};
  if (table.is_set(keys().species)) {
    behavior.actors = find_species(scene, model, table, keys().species);
  } else {
    behavior.actors.resize(model.species.size());
    std::iota(behavior.actors.begin(), behavior.actors.end(), 0);
  }
  if (behavior.type->kind == LawKind::kPairs || behavior.type->kind == LawKind::kField) {
    behavior.neighbors = find_neighbors(scene, model, table, behavior);
  }
  return behavior;
}

Setting setting_of(const Model& model, const Behavior& behavior, double time) {
  Setting setting{.dimensions = model.world.dimensions,
                  .neighbor_species = behavior.neighbors.size(),
                  .dt = model.timing.step,
                  .time = time,
                  .key = {model.world.seed, "behavior " + behavior.name},
                  .wraps = model.world.boundary == Boundary::kWrap,
                  .has_walls = model.world.boundary == Boundary::kWalls,
                  .center = model.world.center(),
                  .size = model.world.size};
  for (const SpeciesId id : behavior.actors) {
    const Species& species = model.species[id];
    setting.actors.push_back({species.name, species.has_max_speed(), species.drag.high > 0,
                              species.lifespan.has_value()});
  }
  return setting;
}

/// Prepares the behavior's law at time 0, and validates its keys at every keyframe.
Behavior with_law(const Scene& scene, const Model& model, Behavior behavior) {
  const TargetFinder at_origin = [](std::size_t) { return Point(); };
  const std::vector<double> times = scene.behaviors()[behavior.table].key_times();
  for (const double time : times) prepare_law(scene, model, behavior, time, at_origin);
  behavior.law = prepare_law(scene, model, behavior, 0, at_origin);
  behavior.varies = !times.empty() || !behavior.aims.empty() || behavior.law.reads_time;
  return behavior;
}

/// The behavior that the neighbors obey in turn, such as being caught, if the table asks for one.
std::optional<Behavior> response_to(const Scene& scene, const Model& model, Behavior behavior) {
  const Table& table = scene.behaviors()[behavior.table];
  const std::string_view key = behavior.type->response_key;
  if (key.empty() || !table.is_set(table.schema().key(key))) return std::nullopt;
  std::swap(behavior.actors, behavior.neighbors);
  behavior.is_response = true;
  return with_law(scene, model, std::move(behavior));
}

void warn_of_cannibals(const Table& table, const Behavior& behavior, Model& model) {
  const auto shared = std::ranges::find_first_of(behavior.actors, behavior.neighbors);
  if (shared == behavior.actors.end() || table.is_set(keys().species)) return;
  model.warnings.push_back(table.remark(
      table.schema().key(behavior.type->response_key),
      fmt::format("lets species {} catch its own kind; name the hunters as \"species\"",
                  quote(model.species[*shared].name))));
}

void refuse_second_heading_rule(const Table& table, const Behavior& behavior, const Model& model) {
  for (const Behavior& other : model.behaviors) {
    const auto shared = std::ranges::find_first_of(behavior.actors, other.actors);
    if (!other.type->is_heading_rule || shared == behavior.actors.end() ||
        other.window.end <= behavior.window.start || behavior.window.end <= other.window.start) {
      continue;
    }
    table.reject(keys().type,
                 fmt::format("is a second heading rule for species {}, after {}; separate them by "
                             "\"species\", or by \"start\" and \"end\"",
                             quote(model.species[*shared].name), quote(other.name)));
  }
}

}  // namespace

void compile_behaviors(const Scene& scene, Model& model) {
  // Each law, and each back-end pass, stores several numbers per pair of species.
  const auto pairs = static_cast<double>(model.species.size() * model.species.size());
  if (pairs > 1e4) {
    require_memory(200 * pairs * static_cast<double>(scene.behaviors().size()), scene.source(),
                   "the rules between all species", "use fewer species or fewer behaviors");
  }

  for (std::size_t index = 0; index < scene.behaviors().size(); ++index) {
    const Table& table = scene.behaviors()[index];
    Behavior behavior = with_law(scene, model, cast_behavior(scene, model, index));
    std::optional<Behavior> response = response_to(scene, model, behavior);
    if (!table.flag(keys().enabled)) continue;

    if (behavior.type->is_heading_rule) refuse_second_heading_rule(table, behavior, model);
    std::ranges::copy(behavior.law.warnings, std::back_inserter(model.warnings));
    if (behavior.window.fade > 0 && !table.is_set(keys().start) && !table.is_set(keys().end)) {
      model.warnings.push_back(
          table.remark(keys().fade, "has no effect; set \"start\" or \"end\""));
    }
    if (response) warn_of_cannibals(table, behavior, model);
    model.behaviors.push_back(std::move(behavior));
    if (response) model.behaviors.push_back(std::move(*response));
  }
}

LawData prepare_law(const Scene& scene, const Model& model, const Behavior& behavior, double time,
                    const TargetFinder& find_target) {
  Table table = scene.behaviors()[behavior.table].at(time);
  for (const Aim& aim : behavior.aims) table.replace(aim.key, Value(find_target(aim.target), 3));
  const BehaviorType& type = *behavior.type;
  Setting setting = setting_of(model, behavior, time);
  setting.timeline = &scene.behaviors()[behavior.table];
  LawData law = (behavior.is_response ? type.prepare_response : type.prepare)(table, setting);
  if (type.neighbor_key == "with" && !behavior.neighbors.empty()) {
    const Value* most = table.find(keys_of<PairKeys>().neighbors);
    law.neighbors = most == nullptr ? 0 : static_cast<int>(most->number());
  }
  return law;
}

void spell_out_behaviors(Scene& scene, const Model& model) {
  for (std::size_t index = 0; index < scene.behaviors().size(); ++index) {
    const Behavior behavior = cast_behavior(scene, model, index);
    if (behavior.type->spell_out == nullptr) continue;
    behavior.type->spell_out(scene.behaviors()[index], setting_of(model, behavior, 0));
  }
}

}  // namespace shoal::core
