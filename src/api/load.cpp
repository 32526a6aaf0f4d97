#include "api/load.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/points/agent_table_reader.hpp"
#include "core/scene/scene_reader.hpp"
#include "core/scene/scale.hpp"

namespace shoal::core {
namespace {

namespace fs = std::filesystem;

const BuiltinScene* find_builtin(const std::string& name) {
  const auto found = std::ranges::find(builtin_scenes(), name, &BuiltinScene::name);
  return found == builtin_scenes().end() ? nullptr : &*found;
}

std::string suggest_builtin(const std::string& name) {
  std::vector<std::string> names;
  for (const BuiltinScene& scene : builtin_scenes()) names.emplace_back(scene.name);
  return suggest(name, names);
}

}  // namespace

const BuiltinScene& builtin_scene(const std::string& name) {
  const BuiltinScene* scene = find_builtin(name);
  if (scene == nullptr) refuse(name, "there is no such built-in scene; {}", suggest_builtin(name));
  return *scene;
}

Scene load_scene(const std::string& name) {
  const fs::path path(name);
  if (path.extension() == ".shoal") refuse(name, "this is a checkpoint; use --resume {}", name);
  std::error_code ignored;
  const bool is_file = fs::exists(path, ignored) && !fs::is_directory(path, ignored);
  if (is_file || path.has_extension() || path.has_parent_path()) return read_scene(path);
  if (const BuiltinScene* scene = find_builtin(name)) return parse_scene(scene->toml, name);
  refuse(name, "there is no such file or built-in scene; {}", suggest_builtin(name));
}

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
    scene.set("world.agents", fs::absolute(overrides.from).string(), "--from");
  }
  if (overrides.agents) {
    scale_to_agents(scene, *overrides.agents, fmt::format("--agents {}", *overrides.agents));
  }
}

Scene scene_for_checkpoint(Scene scene, double end) {
  const auto& keys = keys_of<WorldKeys>();
  for (const Key key : {keys.agents, keys.agents_units, keys.agents_up}) scene.world().reset(key);
  scene.set("time.duration", std::min(end, Bounds().high), scene.source());
  return scene;
}

void populate(Simulation& simulation, std::size_t extra_bytes) {
  const fs::path& table = simulation.model().world.agents;
  if (table.empty()) {
    simulation.start(extra_bytes);
    return;
  }
  std::error_code ignored;
  if (!fs::exists(table, ignored)) {
    simulation.scene().world().reject(
        keys_of<WorldKeys>().agents,
        fmt::format("names {}, which does not exist; check the path", table.string()));
  }
  State state = read_agent_table(table, simulation.scene().world(), simulation.model());
  simulation.require_room(state.size(), extra_bytes, table.string());
  simulation.require_free_places(state, table.string());
  simulation.start(std::move(state));
}

}  // namespace shoal::core
