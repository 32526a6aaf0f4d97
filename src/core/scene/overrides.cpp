#include "core/scene/overrides.hpp"

#include "core/base/error.hpp"
#include "core/base/system.hpp"
#include "core/base/text.hpp"
#include "core/scene/scale_to_agents.hpp"
#include "core/scene/scene_reader.hpp"

namespace shoal::core {

void apply(const Overrides& overrides, Scene& scene) {
  for (const std::string_view assignment : overrides.assignments) {
    const std::string origin = fmt::format("--set {}", assignment);
    const std::size_t equals = assignment.find('=');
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
