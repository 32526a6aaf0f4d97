#include "core/model/emitter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/parameters/keyframes.hpp"
#include "core/base/text.hpp"
#include "core/model/casting.hpp"
#include "core/scene/emitter_keys.hpp"
#include "core/model/spawning/spawn_shape.hpp"

namespace shoal::core {
namespace {

const EmitterKeys& keys() { return keys_of<EmitterKeys>(); }

std::vector<SpeciesId> species_of(const Scene& scene, const Model& model, Table table) {
  if (!table.is_set(keys().species)) {
    if (model.species.empty()) {
      table.reject(keys().species, "has no species to emit; add a [[species]]");
    }
    table.replace(keys().species, scene.species().front().name());
  }
  return find_species(scene, model, table, keys().species);
}

double highest_rate(const Table& table) {
  if (!table.is_keyframed(keys().rate)) return table.number(keys().rate);
  return std::ranges::max(table.value(keys().rate).as<Value::Keyframes>().values, {},
                          &Value::number)
      .number();
}

double most_alive(const Table& table, const Emitter& emitter, const Model& model) {
  double lives = 0;
  for (const SpeciesId id : emitter.species) {
    const Range lifespan = model.species[id].lifespan.value_or(Range{1e30, 1e30});
    lives += std::max((lifespan.low + lifespan.high) / 2, model.timing.step);
  }
  return std::min(agents_owed(table, emitter, model.timing.duration),
                  highest_rate(table) * lives / static_cast<double>(emitter.species.size()));
}

}  // namespace

void compile_emitters(const Scene& scene, Model& model) {
  for (std::size_t index = 0; index < scene.emitters().size(); ++index) {
    const Table& table = scene.emitters()[index];
    Emitter emitter{.table = index,
                    .species = species_of(scene, model, table),
                    .window = window_of(table, keys().start, keys().end)};
    emitter.window.start = std::max(emitter.window.start, -model.timing.warmup);
    for (const Aim& aim : find_aims(scene, table)) emitter.target = aim.target;
    emitter.most_alive = most_alive(table, emitter, model);
    for (const double time : table.key_times()) emitter_shape(table.at(time), model.world);
    const Spawn shape = emitter_shape(emitter_at(table, 0), model.world);
    if (!table.flag(keys().enabled)) continue;

    warn_of_idle_keys(table, keys().spawn, shape, model.warnings);
    model.emitters.push_back(std::move(emitter));
    if (model.most_agents() > kMostAgents) {
      table.reject(keys().rate, fmt::format("makes more than {} agents at once within "
                                            "\"time.duration\"; lower it, or set a \"lifespan\"",
                                            format_count(kMostAgents)));
    }
  }
}

double agents_owed(const Table& table, const Emitter& emitter, double time) {
  const double from = emitter.window.start;
  const double to = std::min(time, emitter.window.end);
  if (to <= from) return 0;
  const auto area = [&](double until) { return table.area_until(keys().rate, until); };
  // The epsilon counts an agent that would be due but for rounding error.
  return area(to) - area(from) + 1e-13 * (std::abs(area(to)) + std::abs(area(from)));
}

Table emitter_at(const Table& table, double time) {
  Table still = table.at(time);
  for (const Key key : {keys().spawn.direction, keys().spawn.axis}) {
    if (!table.is_keyframed(key)) continue;
    const auto is_tiny = [](const Value& part) { return std::abs(part.number()) < 1e-20; };
    const auto& parts = still.value(key).as<Value::List>();
    if (std::all_of(parts.begin(), parts.end(), is_tiny)) {
      still.replace(key, table.value(key).as<Value::Keyframes>().values.front());
    }
  }
  return still;
}

Spawn emitter_shape(const Table& table, const World& world) {
  SpawnShape usual = SpawnShape::kPoint;
  if (table.is_set(keys().spawn.length)) usual = SpawnShape::kLine;
  if (table.is_set(keys().spawn.size)) usual = SpawnShape::kBox;
  if (table.is_set(keys().spawn.radius)) usual = SpawnShape::kBall;
  Spawn shape = compile_spawn(table, keys().spawn, world, usual);
  const bool has_point =
      table.is_set(keys().position) && table.value(keys().position).is<Value::List>();
  shape.center = has_point ? table.point(keys().position, world.dimensions) : world.center();
  shape.total = 1 << 20;  // dense enough that a spiral looks continuous
  return shape;
}

}  // namespace shoal::core
