#include "shoal/scene.hpp"

#include "api/native_host.hpp"
#include "core/scene/scene_reader.hpp"

namespace shoal {

Scene::Scene(core::Scene scene) : scene_(std::make_shared<core::Scene>(std::move(scene))) {}

Scene Scene::load(const std::filesystem::path& file_or_name) {
  return Scene(api::load_scene(file_or_name.string()));
}

Scene Scene::parse(std::string_view toml) { return Scene(core::parse_scene(toml, "scene")); }

void Scene::set(std::string_view path, double value) { set(path, core::Value(value).to_toml()); }

void Scene::set(std::string_view path, std::string_view value) {
  core::Scene edited = *scene_;
  core::set_from_text(edited, path, value, std::string(path));
  *this = Scene(std::move(edited));
}

void Scene::save(const std::filesystem::path& file) const { api::save_scene(file, *scene_); }

}  // namespace shoal
