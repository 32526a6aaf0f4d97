#include "model/compile.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/error.hpp"
#include "base/memory.hpp"
#include "base/text.hpp"
#include "model/species.hpp"

namespace shoal::core {
namespace {

World compile_world(const Scene& scene) {
  const auto& keys = keys_of<WorldKeys>();
  const Table& table = scene.world();
  World world{.dimensions = static_cast<int>(table.integer(keys.dimensions)),
              .boundary = table.word<Boundary>(keys.boundary),
              .seed = static_cast<std::uint64_t>(table.integer(keys.seed))};
  if (table.is_set(keys.agents)) world.agents = scene.folder() / table.text(keys.agents);

  const Point center = table.point(keys.center, world.dimensions);
  const Point size = table.point(keys.size, world.dimensions);
  for (int axis = 0; axis < world.dimensions; ++axis) {
    if (size[axis] < 1e-4 * std::abs(center[axis])) {
      table.reject(keys.center,
                   "is too far from the origin for floats to tell places in so small "
                   "a box apart; move it nearer");
    }
    world.low[axis] = static_cast<float>(center[axis] - size[axis] / 2);
    world.high[axis] = static_cast<float>(center[axis] + size[axis] / 2);
    world.size[axis] = static_cast<float>(world.high[axis] - world.low[axis]);
  }
  return world;
}

Timing compile_timing(const Table& table) {
  const auto& keys = keys_of<TimeKeys>();
  for (const Key length : {keys.duration, keys.warmup}) {
    if (table.number(length) / table.number(keys.step) <= kMostSteps) continue;
    table.reject(length, fmt::format("is more than {:.0e} steps; shorten it, or lengthen \"step\"",
                                     kMostSteps));
  }
  return {.step = table.number(keys.step),
          .duration = table.number(keys.duration),
          .warmup = table.number(keys.warmup),
          .fps = table.number(keys.fps),
          .speed = table.number(keys.speed)};
}

/// The species that a list of names means. A table with `kinds` stands for all of them.
std::vector<SpeciesId> find_species(const Scene& scene, const Model& model, const Table& table,
                                    Key key) {
  if (table.names(key).empty()) {
    table.reject(key, "is empty; list a species, or set enabled = false");
  }
  std::vector<SpeciesId> found;
  for (const std::string& name : table.names(key)) {
    const std::size_t before = found.size();
    for (std::size_t id = 0; id < model.species.size(); ++id) {
      const Species& species = model.species[id];
      if (species.name != name && scene.species()[species.table].name() != name) continue;
      if (std::ranges::find(found, id) != found.end()) {
        table.reject(key, fmt::format("lists {} twice; remove one", quote(species.name)));
      }
      found.push_back(static_cast<SpeciesId>(id));
    }
    if (found.size() == before) {
      table.reject(key, fmt::format("lists {}, which is not a species; {}", quote(name),
                                    suggest(name, model.species_names())));
    }
  }
  return found;
}

/// A behaviour with its cast, but not yet its law.
Behavior cast_behavior(const Scene& scene, const Model& model, std::size_t index) {
  const auto& keys = keys_of<PairKeys>();
  const Table& table = scene.behaviors()[index];
  Behavior behavior{
      .name = table.name(), .table = index, .type = find_behavior_type(table.text(keys.type))};
  if (table.is_set(keys.species)) {
    behavior.actors = find_species(scene, model, table, keys.species);
  } else {
    behavior.actors.resize(model.species.size());
    std::iota(behavior.actors.begin(), behavior.actors.end(), 0);
  }
  if (behavior.type->kind == LawKind::kPairs) {
    behavior.neighbors =
        table.is_set(keys.with) ? find_species(scene, model, table, keys.with) : behavior.actors;
  }
  return behavior;
}

Setting setting_of(const Model& model, const Behavior& behavior) {
  Setting setting{.dimensions = model.world.dimensions,
                  .neighbor_species = behavior.neighbors.size()};
  for (const SpeciesId id : behavior.actors) {
    const Species& species = model.species[id];
    setting.actors.push_back({species.name, species.has_max_speed(), species.drag.high > 0});
  }
  return setting;
}

}  // namespace

Model compile(const Scene& scene) {
  Model model{.world = compile_world(scene), .timing = compile_timing(scene.time())};
  model.species = compile_species(scene.species(), model.world, model.warnings);
  if (model.species.empty()) {
    model.warnings.push_back(scene.source() + ": there are no agents; add a [[species]]");
  }

  // A law keeps several numbers for each pair of species, and a back end does for each pass.
  const auto pairs = static_cast<double>(model.species.size() * model.species.size());
  if (pairs > 1e4) {
    require_memory(200 * pairs * static_cast<double>(scene.behaviors().size()), scene.source(),
                   "the rules between all species", "use fewer species or fewer behaviors");
  }

  for (std::size_t index = 0; index < scene.behaviors().size(); ++index) {
    const Table& table = scene.behaviors()[index];
    Behavior behavior = cast_behavior(scene, model, index);
    behavior.law = behavior.type->prepare(table, setting_of(model, behavior));
    if (!table.flag(keys_of<BehaviorKeys>().enabled)) continue;
    std::ranges::copy(behavior.law.warnings, std::back_inserter(model.warnings));
    model.behaviors.push_back(std::move(behavior));
  }
  return model;
}

Scene spelled_out(Scene scene) {
  const Model model = compile(scene);
  for (std::size_t index = 0; index < scene.behaviors().size(); ++index) {
    const Behavior behavior = cast_behavior(scene, model, index);
    if (behavior.type->spell_out == nullptr) continue;
    behavior.type->spell_out(scene.behaviors()[index], setting_of(model, behavior));
  }
  if (!model.world.agents.empty()) {
    scene.world().replace(
        keys_of<WorldKeys>().agents,
        std::filesystem::absolute(model.world.agents).lexically_normal().string());
  }
  return scene;
}

}  // namespace shoal::core
