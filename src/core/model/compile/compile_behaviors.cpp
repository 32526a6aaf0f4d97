#include "core/model/compile/compile_behaviors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "core/behaviors/perch/keys.hpp"
#include "core/model/compile/compile_code.hpp"
#include "core/model/compile/resolve_names.hpp"
#include "core/model/step/motion_data.hpp"

namespace shoal::core {
namespace {

const BehaviorKeys& behavior_keys() { return keys_of<BehaviorKeys>(); }

std::vector<SpeciesId> all_species(const Model& model) {
  std::vector<SpeciesId> all(model.species.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

bool can_be_startled(const Table& table) {
  const std::optional<Key> key = table.schema().find(startle_type().neighbor_key);
  return key && table.is_set(*key);
}

/// Sets `neighbors` or `obstacles`. A name means a target first, then a species, then an obstacle.
void find_neighbors(const Scene& scene, const Model& model, const Table& table,
                    Behavior& behavior) {
  if (behavior.type->neighbor_key.empty()) {
    if (can_be_startled(table)) behavior.neighbors = behavior.actors;
    return;
  }
  const Key key = table.schema().key(behavior.type->neighbor_key);
  const Value* value = table.find(key);
  if (value == nullptr) {
    behavior.neighbors = behavior.type->sees_all_species ? all_species(model) : behavior.actors;
    return;
  }
  const bool is_target = std::ranges::count(behavior.target_refs, key, &TargetRef::key) > 0;
  const bool is_point = value->is<Value::Keyframes>() ||
                        (value->is<Value::List>() && !value->as<Value::List>().empty() &&
                         value->as<Value::List>()[0].is_number());
  if (is_target || is_point) return;

  const auto is_obstacle = [&](const std::string& name) {
    return std::ranges::count(names_of(scene.obstacles()), name) > 0 &&
           std::ranges::count(model.species_names(), name) == 0 &&
           std::ranges::count(names_of(scene.species()), name) == 0;
  };
  const std::vector<std::string> names = table.names(key);
  if ((table.schema()[key].kinds & kObstacles) != 0 && !names.empty() &&
      std::ranges::all_of(names, is_obstacle)) {
    behavior.obstacles = resolve_obstacles(scene, table, key);
  } else {
    behavior.neighbors = resolve_species(scene, model, table, key);
  }
}

SpeciesInfo info_of(const Species& species, int dimensions) {
  const double radius = species.radius.low;
  const double bulk = radius * radius * (dimensions == 3 ? radius : 1);
  return {.name = species.name,
          .has_max_speed = species.has_max_speed() || species.is_hero,
          .has_drag = species.drag.high > 0,
          .has_lifespan = species.lifespan.has_value(),
          .max_speed = species.is_hero ? kNoSpeedLimit : species.max_speed.high,
          .min_drag = species.drag.low,
          .min_mass = species.density > 0 ? species.density * bulk : species.mass,
          .radius = species.radius,
          .is_hero = species.is_hero};
}

/// Prepares the behavior's law at time 0, and validates its keys at every keyframe.
Behavior with_law(const Scene& scene, const Model& model, Behavior behavior) {
  const TargetFinder at_origin = [](std::size_t, double) { return Vec3d(); };
  const std::vector<double> times = scene.behaviors()[behavior.table].key_times();
  for (const double time : times) prepare_law(scene, model, behavior, time, at_origin);
  behavior.law = prepare_law(scene, model, behavior, 0, at_origin);
  behavior.is_time_varying = !times.empty() || !behavior.target_refs.empty() ||
                             behavior.law.reads_time || !behavior.obstacles.empty() ||
                             behavior.type->needs != HostData::kNone ||
                             model.has_keyframed_species();
  return behavior;
}

/// The behavior that the neighbors obey in turn, such as being caught, if the table asks for one.
std::optional<Behavior> make_response(const Scene& scene, const Model& model, Behavior behavior) {
  const Table& table = scene.behaviors()[behavior.table];
  const std::string_view key = behavior.type->response_key;
  if (key.empty() || !table.is_set(table.schema().key(key))) return std::nullopt;
  std::swap(behavior.actors, behavior.neighbors);
  behavior.is_response = true;
  behavior.program = nullptr;
  behavior.obstacles.clear();
  return with_law(scene, model, std::move(behavior));
}

/// What raises the alarm of a behavior's agents, if it has `startle.by`.
std::optional<Behavior> make_startle(const Scene& scene, const Model& model,
                                     const Behavior& owner) {
  const Table& table = scene.behaviors()[owner.table];
  if (!can_be_startled(table)) return std::nullopt;
  Behavior startle{.name = owner.name,
                   .table = owner.table,
                   .type = &startle_type(),
                   .actors = owner.actors,
                   .time_range = {owner.time_range.start, owner.time_range.end},
                   .target_refs = owner.target_refs};
  find_neighbors(scene, model, table, startle);
  // The birds of a `perch` that names no species would otherwise include the dog.
  if (std::ranges::find_first_of(startle.actors, startle.neighbors) != startle.actors.end()) {
    table.reject(table.schema().key(startle_type().neighbor_key),
                 "names a species that this acts on; list the birds as \"species\"");
  }
  return with_law(scene, model, std::move(startle));
}

void warn_if_self_predation(const Table& table, const Behavior& behavior, Model& model) {
  const auto shared = std::ranges::find_first_of(behavior.actors, behavior.neighbors);
  if (shared == behavior.actors.end() || table.is_set(behavior_keys().species)) return;
  model.warnings.push_back(table.message(
      table.schema().key(behavior.type->response_key),
      fmt::format("lets species {} catch its own kind; name the hunters as \"species\"",
                  quote(model.species[*shared].name))));
}

/// The first component of the `progress` column that no earlier behavior uses for the same agents
/// at the same time, or -1. A component clears itself in a step in which nothing writes it.
int free_progress_slot(const Behavior& behavior, const Model& model) {
  std::array<bool, kProgressSlots> is_taken{};
  const double gap = 2 * model.timing.step;
  for (const Behavior& other : model.behaviors) {
    if (other.progress_slot >= 0 &&
        std::ranges::find_first_of(behavior.actors, other.actors) != behavior.actors.end() &&
        other.time_range.end + gap > behavior.time_range.start &&
        behavior.time_range.end + gap > other.time_range.start) {
      is_taken[other.progress_slot] = true;
    }
  }
  const auto slot = static_cast<int>(std::ranges::find(is_taken, false) - is_taken.begin());
  return slot < kProgressSlots ? slot : -1;
}

/// Whether it is a heading rule that would leave nothing to an earlier one.
bool always_steers(const Table& table, const Behavior& behavior) {
  return behavior.is_heading_rule() && !table.is_set(behavior_keys().when) &&
         (!behavior.program || behavior.program->always_sets_velocity);
}

/// Refuses a behavior if one that `conflicts` acts on any of its species at the same time.
void refuse_second(const Table& table, const Behavior& behavior, const Model& model,
                   bool (*conflicts)(const Behavior&), std::string_view what,
                   std::string_view remedy) {
  for (const Behavior& other : model.behaviors) {
    const auto shared = std::ranges::find_first_of(behavior.actors, other.actors);
    if (!conflicts(other) || shared == behavior.actors.end() ||
        other.time_range.end <= behavior.time_range.start ||
        behavior.time_range.end <= other.time_range.start) {
      continue;
    }
    table.reject(behavior_keys().type,
                 fmt::format("is a second {} for species {}, after {}; {}separate them by "
                             "\"species\", or by a \"start\" and an \"end\" that do not overlap",
                             what, quote(model.species[*shared].name), quote(other.name), remedy));
  }
}

void refuse_conflicts(const Table& table, const Behavior& behavior, const Model& model) {
  if (always_steers(table, behavior)) {
    refuse_second(
        table, behavior, model, [](const Behavior& b) { return b.is_heading_rule(); },
        "heading rule", "give it a \"when\", or ");
  }
  if (behavior.law.locomotion) {
    refuse_second(
        table, behavior, model, [](const Behavior& b) { return b.law.locomotion.has_value(); },
        "\"perch\" or \"walk\"", "");
  }
}

void assign_progress_slot(const Table& table, Behavior& behavior, Model& model) {
  behavior.progress_slot = free_progress_slot(behavior, model);
  if (behavior.progress_slot >= 0) return;
  const bool is_form = behavior.type->needs == HostData::kFormation;
  const std::string problem = fmt::format(
      "is one of more than {} paths{} for a species at once{}; separate them by "
      "\"start\" and \"end\"",
      kProgressSlots, is_form ? " and shapes" : "",
      is_form ? "" : ", so agents take its nearest part");
  if (is_form) table.reject(behavior_keys().type, problem);
  model.warnings.push_back(table.message(behavior_keys().type, problem));
}

std::optional<Stagger> stagger_of(const Table& table) {
  // These stand for no limit, and leave a float room to compute with.
  constexpr double kNever = 1e12;
  const auto range_or = [&](Key key, double fallback) {
    return table.is_set(key) ? table.range(key) : Range{fallback, fallback};
  };
  const Stagger stagger{range_or(behavior_keys().start, -kNever),
                        range_or(behavior_keys().end, kNever), table.number(behavior_keys().fade)};
  const bool is_ranged =
      stagger.start.low < stagger.start.high || stagger.end.low < stagger.end.high;
  return is_ranged ? std::optional(stagger) : std::nullopt;
}

/// What stepping adds to a law's own matrices: a copy of them, and a back end's table over all
/// pairs of species, of which there are two while a plan is replaced.
double pair_table_bytes(const LawData& law, std::size_t species) {
  const std::size_t fields = law.pair_fields.size();
  return static_cast<double>(sizeof(double) * (fields + 1) * law.radii.cells().size() +
                             2 * sizeof(float) * fields * species * species);
}

}  // namespace

PrepareContext make_context(const Model& model, const Behavior& behavior, double time) {
  PrepareContext context{.dimensions = model.world.dimensions,
                         .neighbor_species_count = behavior.neighbors.size(),
                         .has_obstacle_target = !behavior.obstacles.empty(),
                         .dt = model.timing.step,
                         .time = time,
                         .key = {model.world.seed, "behavior " + behavior.name},
                         .params_key = params_key_of(model),
                         .wraps = model.world.boundary == Boundary::kWrap,
                         .has_walls = model.world.boundary == Boundary::kWalls,
                         .origin = model.world.origin,
                         .center = model.world.center(),
                         .size = model.world.size};
  const auto info = [&](SpeciesId id) {
    const Species& species = model.species[id];
    return species.keyframed.empty() ? info_of(species, context.dimensions)
                                     : info_of(species.at(time), context.dimensions);
  };
  std::ranges::transform(behavior.actors, std::back_inserter(context.species), info);
  std::ranges::transform(behavior.neighbors, std::back_inserter(context.neighbors), info);
  for (const SpeciesInfo& other : context.neighbors)
    context.max_neighbor_speed = std::max(context.max_neighbor_speed, other.max_speed);
  return context;
}

Table evaluate_table(const Scene& scene, const Model& model, const Behavior& behavior, double time,
                     const TargetFinder& find_target) {
  Table table = scene.behaviors()[behavior.table].at(time);
  for (const TargetRef& ref : behavior.target_refs)
    table.replace(ref.key, model.world.to_value(find_target(ref.target, time)));
  return table;
}

std::vector<int> obstacle_indices(const Scene& scene, const Behavior& behavior) {
  std::vector<int> indices;
  for (const std::string& name : behavior.obstacles) {
    indices.push_back(static_cast<int>(std::ranges::find(scene.obstacles(), name, &Table::name) -
                                       scene.obstacles().begin()));
  }
  return indices;
}

Behavior resolve_behavior(const Scene& scene, const Model& model, std::size_t index) {
  const Table& table = scene.behaviors()[index];
  Behavior behavior{.name = table.name(),
                    .table = index,
                    .type = find_behavior_type(table.text(behavior_keys().type)),
                    .time_range = read_time_range(table, behavior_keys().start, behavior_keys().end,
                                                  table.number(behavior_keys().fade)),
                    .target_refs = resolve_targets(scene, table)};
  behavior.stagger = stagger_of(table);
  // An agent is on a surface or it is not, and its change of state is smooth already.
  const bool has_state =
      behavior.type->needs == HostData::kPerches || behavior.type->needs == HostData::kGround;
  if (behavior.stagger || has_state) behavior.time_range.fade = 0;
  behavior.actors = table.is_set(behavior_keys().species)
                        ? resolve_species(scene, model, table, behavior_keys().species)
                        : all_species(model);
  if (behavior.type->needs != HostData::kNone)
    std::erase_if(behavior.actors, [&](SpeciesId id) { return model.species[id].is_hero; });
  if (behavior.type->kind != LawKind::kUnary && behavior.type->kind != LawKind::kRaycast)
    find_neighbors(scene, model, table, behavior);
  if (const std::optional<Key> on = table.schema().find("on"); on && table.is_set(*on))
    behavior.obstacles = resolve_obstacles(scene, table, *on);
  return behavior;
}

void compile_behaviors(const Scene& scene, Model& model) {
  double step_bytes = 0;
  for (std::size_t index = 0; index < scene.behaviors().size(); ++index) {
    const Table& table = scene.behaviors()[index];
    Behavior behavior = resolve_behavior(scene, model, index);
    const std::vector<std::string> code_warnings = compile_code(scene, model, behavior);
    behavior = with_law(scene, model, std::move(behavior));
    std::optional<Behavior> response = make_response(scene, model, behavior);
    std::optional<Behavior> startle = make_startle(scene, model, behavior);
    if (!table.flag(behavior_keys().enabled)) continue;
    step_bytes += pair_table_bytes(behavior.law, model.species.size());
    require_memory(step_bytes, scene.source(), "the rules between all species",
                   "use fewer species or fewer behaviors");

    refuse_conflicts(table, behavior, model);
    if (behavior.law.reads_progress) assign_progress_slot(table, behavior, model);
    std::ranges::copy(behavior.law.warnings, std::back_inserter(model.warnings));
    std::ranges::copy(code_warnings, std::back_inserter(model.warnings));
    if (behavior.time_range.fade > 0 && !table.is_set(behavior_keys().start) &&
        !table.is_set(behavior_keys().end)) {
      model.warnings.push_back(
          table.message(behavior_keys().fade, "has no effect; set \"start\" or \"end\""));
    }
    if (response) warn_if_self_predation(table, behavior, model);
    model.behaviors.push_back(std::move(behavior));
    if (response) model.behaviors.push_back(std::move(*response));
    if (startle) model.behaviors.push_back(std::move(*startle));
  }
}

LawData prepare_law(const Scene& scene, const Model& model, const Behavior& behavior, double time,
                    const TargetFinder& find_target, const LawAssets& assets) {
  const Table table = evaluate_table(scene, model, behavior, time, find_target);
  const BehaviorType& type = *behavior.type;
  PrepareContext context = make_context(model, behavior, time);
  context.keyframed_table = &scene.behaviors()[behavior.table];
  context.previous_table = [&] {
    return evaluate_table(scene, model, behavior, time - context.dt, find_target);
  };
  context.data = assets;
  LawData law = (behavior.is_response ? type.prepare_response : type.prepare)(table, context);
  if (type.kind == LawKind::kPairs) law.obstacles = obstacle_indices(scene, behavior);
  if (type.neighbor_key == "with" && !behavior.neighbors.empty()) {
    const Value* max_neighbors = table.find(keys_of<PairKeys>().neighbors);
    law.neighbors = max_neighbors == nullptr ? 0 : static_cast<int>(max_neighbors->number());
  }
  if (behavior.program) prepare_code(table, model, behavior, time, find_target, law);
  return law;
}

void expand_generated_values(Scene& scene, const Model& model) {
  for (std::size_t index = 0; index < scene.behaviors().size(); ++index) {
    const Behavior behavior = resolve_behavior(scene, model, index);
    if (behavior.type->resolve == nullptr) continue;
    behavior.type->resolve(scene.behaviors()[index], make_context(model, behavior, 0));
  }
}

}  // namespace shoal::core
