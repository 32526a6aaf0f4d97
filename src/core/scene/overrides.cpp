#include "core/scene/overrides.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/system.hpp"
#include "core/base/text.hpp"
#include "core/scene/scale_to_agents.hpp"
#include "core/scene/scene_reader.hpp"

namespace shoal::core {
namespace {

/// The "=" that ends the path. A table's name may hold others.
std::size_t find_equals(std::string_view assignment, const Scene& scene) {
  std::size_t start = 0;
  for (const Section& section : scene.sections()) {
    for (const Table& table : section.tables) {
      const std::string path = section.path_of(table) + '.';
      if (assignment.starts_with(path)) start = std::max(start, path.size());
    }
  }
  return assignment.find('=', start);
}

}  // namespace

void apply(const Overrides& overrides, Scene& scene) {
  for (const std::string_view assignment : overrides.assignments) {
    const std::string origin = fmt::format("--set {}", assignment);
    const std::size_t equals = find_equals(assignment, scene);
    if (equals == std::string_view::npos) {
      refuse(origin, "write PATH=VALUE, such as world.size=40");
    }
    set_from_text(scene, trim(assignment.substr(0, equals)), assignment.substr(equals + 1), origin);
  }
  if (overrides.seed)
    set_from_text(scene, "world.seed", *overrides.seed, "--seed " + *overrides.seed);
  if (!overrides.from.empty()) {
    scene.set("world.agents", absolute_path(overrides.from).string(), "--from");
  }
  if (overrides.agents) {
    scale_to_agents(scene, *overrides.agents, fmt::format("--agents {}", *overrides.agents));
  }
}

}  // namespace shoal::core
