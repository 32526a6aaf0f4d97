#include "core/model/compile/resolve_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"

namespace shoal::core {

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
    if (found.size() == before) {
      const bool accepts_target = (table.schema()[key].kinds & kTarget) != 0;
      std::vector<std::string> known = model.species_names();
      if (accepts_target) std::ranges::copy(names_of(scene.targets()), std::back_inserter(known));
      table.reject(key, fmt::format("lists {}, which is not a species{}; {}", quote(name),
                                    accepts_target ? " or a target" : "", suggest(name, known)));
    }
  }
  return found;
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

TimeRange read_time_range(const Table& table, Key start, Key end, double fade) {
  const TimeRange range{table.number_or(start, -HUGE_VAL), table.number_or(end, HUGE_VAL), fade};
  if (range.end < range.start) {
    table.reject(end, fmt::format("is before \"start\", which is {}; raise it", range.start));
  }
  return range;
}

}  // namespace shoal::core
