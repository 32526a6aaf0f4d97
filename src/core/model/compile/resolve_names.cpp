#include "core/model/compile/resolve_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"

namespace shoal::core {
namespace {

void reject_unknown(const Scene& scene, const Model& model, const Table& table, Key key,
                    const std::string& name) {
  const bool accepts_target = (table.schema()[key].kinds & kTarget) != 0;
  std::vector<std::string> known = model.species_names();
  if (accepts_target) std::ranges::copy(names_of(scene.targets()), std::back_inserter(known));
  const bool accepts_obstacle = (table.schema()[key].kinds & kObstacles) != 0;
  if (accepts_obstacle) std::ranges::copy(names_of(scene.obstacles()), std::back_inserter(known));
  if (accepts_obstacle && std::ranges::count(names_of(scene.obstacles()), name) > 0)
    table.reject(key, "lists both species and obstacles; use a behavior for each");
  table.reject(key, fmt::format("lists {}, which is not a species{}; {}", quote(name),
                                accepts_obstacle ? ", a target or an obstacle"
                                : accepts_target ? " or a target"
                                                 : "",
                                suggest(name, known)));
}

}  // namespace

std::vector<SpeciesId> resolve_species(const Scene& scene, const Model& model, const Table& table,
                                       Key key) {
  if (table.names(key).empty()) {
    table.reject(key, "is empty; list a species");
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
    if (found.size() == before) reject_unknown(scene, model, table, key, name);
  }
  return found;
}

std::vector<std::string> resolve_obstacles(const Scene& scene, const Table& table, Key key) {
  const std::vector<std::string> known = names_of(scene.obstacles());
  std::vector<std::string> names = table.names(key);
  if (names.empty()) table.reject(key, "is empty; list an obstacle");
  for (const std::string& name : names) {
    if (std::ranges::count(names, name) > 1)
      table.reject(key, fmt::format("lists {} twice; remove one", quote(name)));
    if (std::ranges::count(known, name) > 0) continue;
    table.reject(key, fmt::format("lists {}, which is not an [[obstacle]]; {}", quote(name),
                                  suggest(name, known)));
  }
  return names;
}

std::vector<TargetRef> resolve_targets(const Scene& scene, const Table& table) {
  const std::vector<std::string> targets = names_of(scene.targets());
  std::vector<TargetRef> refs;
  for (const Key key : table.schema().keys()) {
    const unsigned kinds = table.schema()[key].kinds;
    if ((kinds & kTarget) == 0 || !table.is_set(key) || !table.value(key).is<std::string>())
      continue;
    const std::string& name = table.text(key);
    const auto found = std::ranges::find(targets, name);
    if (found != targets.end()) {
      refs.push_back({key, static_cast<std::size_t>(found - targets.begin())});
    } else if ((kinds & kNames) == 0) {
      table.reject(key, fmt::format("names {}, which is not a [[target]]; {}", quote(name),
                                    suggest(name, targets)));
    }
  }
  return refs;
}

bool has_states(const Scene& scene) {
  return std::ranges::any_of(scene.behaviors(), [](const Table& table) {
    const HostData needs = find_behavior_type(table.text(keys_of<BehaviorKeys>().type))->needs;
    return table.flag(keys_of<BehaviorKeys>().enabled) &&
           (needs == HostData::kPerches || needs == HostData::kGround);
  });
}

TimeRange read_time_range(const Table& table, Key start, Key end, double fade) {
  const Range first = table.is_set(start) ? table.range(start) : Range{-HUGE_VAL, -HUGE_VAL};
  const Range last = table.is_set(end) ? table.range(end) : Range{HUGE_VAL, HUGE_VAL};
  const TimeRange range{first.low, last.high, fade};
  if (last.low < first.low || last.high < first.high) {
    table.reject(
        end, fmt::format("is before \"start\", which is {}; raise it", table.value(start).brief()));
  }
  return range;
}

}  // namespace shoal::core
