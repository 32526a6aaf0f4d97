#include "core/model/compile/compile_behaviors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/compile_code.hpp"
#include "core/model/compile/resolve_names.hpp"

namespace shoal::core {
namespace {

const BehaviorKeys& behavior_keys() { return keys_of<BehaviorKeys>(); }

std::vector<SpeciesId> find_neighbors(const Scene& scene, const Model& model, const Table& table,
                                      const Behavior& behavior) {
  const Key key = table.schema().key(behavior.type->neighbor_key);
  const Value* value = table.find(key);
  if (value == nullptr) return behavior.actors;
  const bool is_target = std::ranges::count(behavior.target_refs, key, &TargetRef::key) > 0;
  const bool is_point = value->is<Value::Keyframes>() ||
                        (value->is<Value::List>() && !value->as<Value::List>().empty() &&
                         value->as<Value::List>()[0].is_number());
  if (is_target && std::ranges::count(model.species_names(), table.text(key)) +
                           std::ranges::count(names_of(scene.species()), table.text(key)) >
                       0) {
    table.reject(key, "names both a target and a species; rename one of them");
  }
  return is_target || is_point ? std::vector<SpeciesId>()
                               : resolve_species(scene, model, table, key);
}

PrepareContext make_context(const Model& model, const Behavior& behavior, double time) {
  PrepareContext context{.dimensions = model.world.dimensions,
                         .neighbor_species_count = behavior.neighbors.size(),
                         .dt = model.timing.step,
                         .time = time,
                         .key = {model.world.seed, "behavior " + behavior.name},
                         .wraps = model.world.boundary == Boundary::kWrap,
                         .has_walls = model.world.boundary == Boundary::kWalls,
                         .origin = model.world.origin,
                         .center = model.world.center(),
                         .size = model.world.size};
  for (const SpeciesId id : behavior.actors) {
    const Species& species = model.species[id];
    const double radius = species.radius.low;
    const double bulk = radius * radius * (context.dimensions == 3 ? radius : 1);
    context.species.push_back(
        {.name = species.name,
         .has_max_speed = species.has_max_speed(),
         .has_drag = species.drag.high > 0,
         .has_lifespan = species.lifespan.has_value(),
         .max_speed = species.max_speed.high,
         .min_drag = species.drag.low,
         .min_mass = species.density > 0 ? species.density * bulk : species.mass});
  }
  for (const SpeciesId id : behavior.neighbors) {
    context.max_neighbor_speed =
        std::max(context.max_neighbor_speed, model.species[id].max_speed.high);
  }
  return context;
}

/// Prepares the behavior's law at time 0, and validates its keys at every keyframe.
Behavior with_law(const Scene& scene, const Model& model, Behavior behavior) {
  const TargetFinder at_origin = [](std::size_t) { return Vec3d(); };
  const std::vector<double> times = scene.behaviors()[behavior.table].key_times();
  for (const double time : times) prepare_law(scene, model, behavior, time, at_origin);
  behavior.law = prepare_law(scene, model, behavior, 0, at_origin);
  behavior.is_time_varying =
      !times.empty() || !behavior.target_refs.empty() || behavior.law.reads_time;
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
  return with_law(scene, model, std::move(behavior));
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

void refuse_second_heading_rule(const Table& table, const Behavior& behavior, const Model& model) {
  for (const Behavior& other : model.behaviors) {
    const auto shared = std::ranges::find_first_of(behavior.actors, other.actors);
    if (!other.is_heading_rule() || shared == behavior.actors.end() ||
        other.time_range.end <= behavior.time_range.start ||
        behavior.time_range.end <= other.time_range.start) {
      continue;
    }
    table.reject(behavior_keys().type,
                 fmt::format("is a second heading rule for species {}, after {}; give it a "
                             "\"when\", or separate them by "
                             "\"species\", or by \"start\" and \"end\"",
                             quote(model.species[*shared].name), quote(other.name)));
  }
}

/// What stepping adds to a law's own matrices: a copy of them, and a back end's table over all
/// pairs of species, of which there are two while a plan is replaced.
double pair_table_bytes(const LawData& law, std::size_t species) {
  const std::size_t fields = law.pair_fields.size();
  return static_cast<double>(sizeof(double) * (fields + 1) * law.radii.cells().size() +
                             2 * sizeof(float) * fields * species * species);
}

}  // namespace

Behavior resolve_behavior(const Scene& scene, const Model& model, std::size_t index) {
  const Table& table = scene.behaviors()[index];
  Behavior behavior{.name = table.name(),
                    .table = index,
                    .type = find_behavior_type(table.text(behavior_keys().type)),
                    .time_range = read_time_range(table, behavior_keys().start, behavior_keys().end,
                                                  table.number(behavior_keys().fade)),
                    .target_refs = resolve_targets(scene, table)};
  if (table.is_set(behavior_keys().species)) {
    behavior.actors = resolve_species(scene, model, table, behavior_keys().species);
  } else {
    behavior.actors.resize(model.species.size());
    std::iota(behavior.actors.begin(), behavior.actors.end(), 0);
  }
  if (behavior.type->kind != LawKind::kUnary && behavior.type->kind != LawKind::kRaycast) {
    behavior.neighbors = find_neighbors(scene, model, table, behavior);
  }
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
    if (!table.flag(behavior_keys().enabled)) continue;
    step_bytes += pair_table_bytes(behavior.law, model.species.size());
    require_memory(step_bytes, scene.source(), "the rules between all species",
                   "use fewer species or fewer behaviors");

    if (always_steers(table, behavior)) refuse_second_heading_rule(table, behavior, model);
    if (behavior.law.reads_progress) behavior.progress_slot = free_progress_slot(behavior, model);
    if (behavior.law.reads_progress && behavior.progress_slot < 0) {
      model.warnings.push_back(table.message(
          behavior_keys().type,
          fmt::format("is one of more than {} paths for a species at once, so agents take its "
                      "nearest part; separate them by \"start\" and \"end\"",
                      kProgressSlots)));
    }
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
  }
}

LawData prepare_law(const Scene& scene, const Model& model, const Behavior& behavior, double time,
                    const TargetFinder& find_target) {
  Table table = scene.behaviors()[behavior.table].at(time);
  for (const TargetRef& ref : behavior.target_refs)
    table.replace(ref.key, model.world.to_value(find_target(ref.target)));
  const BehaviorType& type = *behavior.type;
  PrepareContext context = make_context(model, behavior, time);
  context.keyframed_table = &scene.behaviors()[behavior.table];
  LawData law = (behavior.is_response ? type.prepare_response : type.prepare)(table, context);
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
