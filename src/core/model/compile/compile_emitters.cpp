#include "core/model/compile/compile_emitters.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/parameters/keyframes.hpp"
#include "core/base/text.hpp"
#include "core/model/compile/resolve_names.hpp"
#include "core/model/spawning/spawn_shape.hpp"
#include "core/scene/emitter_keys.hpp"

namespace shoal::core {
namespace {

const EmitterKeys& emitter_keys() { return keys_of<EmitterKeys>(); }

std::vector<SpeciesId> species_of(const Scene& scene, const Model& model, Table table) {
  if (!table.is_set(emitter_keys().species)) {
    if (model.species.empty()) {
      table.reject(emitter_keys().species, "has no species to emit; add a [[species]]");
    }
    table.replace(emitter_keys().species, scene.species().front().name());
  }
  std::vector<SpeciesId> species = resolve_species(scene, model, table, emitter_keys().species);
  for (const SpeciesId id : species) {
    if (!model.species[id].is_hero) continue;
    table.reject(emitter_keys().species,
                 fmt::format("would add to the hero {}, which is one agent; name another",
                             quote(model.species[id].name)));
  }
  return species;
}

double peak_rate(const Table& table) {
  if (!table.is_keyframed(emitter_keys().rate)) return table.number(emitter_keys().rate);
  return std::ranges::max(table.value(emitter_keys().rate).as<Value::Keyframes>().values, {},
                          &Value::number)
      .number();
}

double estimate_peak_alive(const Table& table, const Emitter& emitter, const Model& model) {
  double lifespan_sum = 0;
  for (const SpeciesId id : emitter.species) {
    const Range lifespan = model.species[id].lifespan.value_or(Range{1e30, 1e30});
    lifespan_sum += std::max((lifespan.low + lifespan.high) / 2, model.timing.step);
  }
  return std::min(cumulative_emission(table, emitter, model.timing.duration),
                  peak_rate(table) * lifespan_sum / static_cast<double>(emitter.species.size()));
}

}  // namespace

void compile_emitters(const Scene& scene, Model& model) {
  for (std::size_t index = 0; index < scene.emitters().size(); ++index) {
    const Table& table = scene.emitters()[index];
    Emitter emitter{.table = index,
                    .species = species_of(scene, model, table),
                    .time_range = read_time_range(table, emitter_keys().start, emitter_keys().end)};
    emitter.time_range.start = std::max(emitter.time_range.start, -model.timing.warmup);
    for (const TargetRef& ref : resolve_targets(scene, table)) emitter.target = ref.target;
    emitter.peak_alive = estimate_peak_alive(table, emitter, model);
    for (const double time : table.key_times()) emitter_shape(table.at(time), model.world);
    const SpawnConfig shape = emitter_shape(emitter_at(table, 0), model.world);
    if (!table.flag(emitter_keys().enabled)) continue;

    warn_unused_keys(table, emitter_keys().spawn, shape, model.warnings);
    model.emitters.push_back(std::move(emitter));
    if (model.peak_agents() > kMaxAgents) {
      table.reject(emitter_keys().rate,
                   fmt::format("makes more than {} agents at once within "
                               "\"time.duration\"; lower it, or set a \"lifespan\"",
                               format_count(kMaxAgents)));
    }
  }
}

double cumulative_emission(const Table& table, const Emitter& emitter, double time) {
  const double from = emitter.time_range.start;
  const double to = std::min(time, emitter.time_range.end);
  if (to <= from) return 0;
  const auto area = [&](double until) { return table.integral_until(emitter_keys().rate, until); };
  // The epsilon counts an agent that would be due but for rounding error.
  return area(to) - area(from) + 1e-13 * (std::abs(area(to)) + std::abs(area(from)));
}

Table emitter_at(const Table& table, double time) {
  Table evaluated = table.at(time);
  for (const Key key : {emitter_keys().spawn.direction, emitter_keys().spawn.axis}) {
    if (!table.is_keyframed(key)) continue;
    const auto is_tiny = [](const Value& part) { return std::abs(part.number()) < 1e-20; };
    const auto& parts = evaluated.value(key).as<Value::List>();
    if (std::all_of(parts.begin(), parts.end(), is_tiny)) {
      evaluated.replace(key, table.value(key).as<Value::Keyframes>().values.front());
    }
  }
  return evaluated;
}

SpawnConfig emitter_shape(const Table& table, const World& world) {
  SpawnShape default_shape = SpawnShape::kPoint;
  if (table.is_set(emitter_keys().spawn.length)) default_shape = SpawnShape::kLine;
  if (table.is_set(emitter_keys().spawn.size)) default_shape = SpawnShape::kBox;
  if (table.is_set(emitter_keys().spawn.radius)) default_shape = SpawnShape::kBall;
  SpawnConfig shape = compile_spawn(table, emitter_keys().spawn, world, default_shape);
  const bool has_point = table.is_set(emitter_keys().position) &&
                         table.value(emitter_keys().position).is<Value::List>();
  if (has_point) shape.center = world.position(table, emitter_keys().position);
  shape.spiral_size = 1 << 20;  // dense enough that a spiral looks continuous
  return shape;
}

}  // namespace shoal::core
