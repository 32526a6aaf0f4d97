#include "core/model/casting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"

namespace shoal::core {

std::vector<SpeciesId> find_species(const Scene& scene, const Model& model, const Table& table,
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
      const bool may_aim = (table.schema()[key].forms & kTarget) != 0;
      std::vector<std::string> known = model.species_names();
      if (may_aim) std::ranges::copy(names_of(scene.targets()), std::back_inserter(known));
      table.reject(key, fmt::format("lists {}, which is not a species{}; {}", quote(name),
                                    may_aim ? " or a target" : "", suggest(name, known)));
    }
  }
  return found;
}

std::vector<Aim> find_aims(const Scene& scene, const Table& table) {
  const std::vector<std::string> targets = names_of(scene.targets());
  std::vector<Aim> aims;
  for (const Key key : table.schema().keys()) {
    const unsigned forms = table.schema()[key].forms;
    if ((forms & kTarget) == 0 || !table.is_set(key) || !table.value(key).is<std::string>())
      continue;
    const std::string& name = table.text(key);
    const auto found = std::ranges::find(targets, name);
    if (found != targets.end()) {
      aims.push_back({key, static_cast<std::size_t>(found - targets.begin())});
    } else if ((forms & kNames) == 0) {
      table.reject(key, fmt::format("names {}, which is not a [[target]]; {}", quote(name),
                                    suggest(name, targets)));
    }
  }
  return aims;
}

Window window_of(const Table& table, Key start, Key end, double fade) {
  const Window window{table.number_or(start, -HUGE_VAL), table.number_or(end, HUGE_VAL), fade};
  if (window.end < window.start) {
    table.reject(end, fmt::format("is before \"start\", which is {}; raise it", window.start));
  }
  return window;
}

}  // namespace shoal::core
