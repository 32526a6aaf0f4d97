#include "shoal/scene.hpp"

#include "api/native_host.hpp"
#include "core/scene/builtin_scenes.hpp"
#include "core/scene/scale_to_agents.hpp"
#include "core/scene/scene_json.hpp"
#include "core/scene/scene_reader.hpp"
#include "core/scene/scene_rewriter.hpp"
#include "core/scene/scene_writer.hpp"

namespace shoal {
namespace {

std::string path_of(const core::Section& section, const core::Table& table, core::Key key) {
  return section.path_of(table) + '.' + table.schema()[key].name;
}

core::Table relocated(const core::Section& section, const core::Table& table,
                      const std::function<std::string(const std::string&)>& origin_of) {
  core::Table located = table;
  located.set_origin(origin_of(section.path_of(table)));
  for (const core::Key key : table.schema().keys()) {
    if (table.is_set(key))
      located.set(key, table.value(key), origin_of(path_of(section, table, key)));
  }
  return located;
}

}  // namespace

Scene::Scene(core::Scene scene) {
  scene.make_folder_absolute();
  scene_ = std::make_shared<core::Scene>(std::move(scene));
}

Scene Scene::load(const std::filesystem::path& file_or_name) {
  return Scene(api::load_scene(file_or_name.string()));
}

Scene Scene::parse(std::string_view toml, const std::string& source,
                   const std::filesystem::path& folder) {
  return Scene(core::parse_scene(toml, source, folder));
}

void Scene::change(const std::function<void(core::Scene&)>& edit) {
  core::Scene edited = *scene_;
  edit(edited);
  scene_ = std::make_shared<core::Scene>(std::move(edited));
}

std::optional<std::string> Scene::get(std::string_view path) const {
  core::Scene scene = *scene_;
  const core::Value* value = scene.get(path, std::string(path));
  return value != nullptr ? std::optional(value->to_toml()) : std::nullopt;
}

void Scene::set(std::string_view path, double value) { set(path, core::Value(value).to_toml()); }

void Scene::set(std::string_view path, std::string_view value) {
  change([&](core::Scene& scene) { core::set_from_text(scene, path, value, std::string(path)); });
}

void Scene::add_table(std::string_view section, std::string_view keys) {
  change([&](core::Scene& scene) { core::add_from_text(scene, section, {}, {}, keys, "add"); });
}

void Scene::remove_table(std::string_view section, std::string_view name) {
  change([&](core::Scene& scene) { scene.remove(section, name, "remove"); });
}

void Scene::scale(std::int64_t agents) {
  change([&](core::Scene& scene) { core::scale_to_agents(scene, agents, "scale"); });
}

void Scene::rename_files(const std::function<std::string(const std::filesystem::path&)>& rename) {
  change([&](core::Scene& scene) { scene.remap_files(rename); });
}

std::string Scene::to_toml() const { return core::unresolved_scene_toml(*scene_); }
std::string Scene::text() const { return core::rewrite_scene_text(*scene_); }
std::string Scene::describe_json() const { return core::scene_to_json(*scene_); }
void Scene::save(const std::filesystem::path& file) const { api::save_scene(file, *scene_); }
const std::string& Scene::source() const { return scene_->source(); }
const std::filesystem::path& Scene::folder() const { return scene_->folder(); }

Scene::Origins Scene::origins() const {
  Origins origins;
  for (const core::Section& section : scene_->sections()) {
    for (const core::Table& table : section.tables) {
      for (const core::Key key : table.schema().keys())
        origins[table.is_set(key) ? path_of(section, table, key) : section.path_of(table)] =
            table.origin(key);
    }
  }
  return origins;
}

void Scene::set_origins(const Origins& origins) {
  const auto origin = [&](const std::string& path) {
    return origins.contains(path) ? origins.at(path) : source();
  };
  change([&](core::Scene& scene) {
    for (const core::Section& section : scene.sections()) {
      for (core::Table& table : scene.section(section.name, source()).tables) {
        table = relocated(section, table, origin);
      }
    }
  });
}

std::string schema_json() { return core::schema_to_json(); }
std::string builtin_scenes_json() { return core::builtin_scenes_to_json(); }

std::vector<SceneSummary> scene_summaries() {
  std::vector<SceneSummary> summaries;
  for (const core::BuiltinScene& scene : core::builtin_scenes())
    summaries.push_back({std::string(scene.name), std::string(scene.summary())});
  return summaries;
}

}  // namespace shoal
