#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include "api/native_host.hpp"
#include "bindings/bindings.hpp"
#include "core/scene/builtin_scenes.hpp"
#include "core/scene/scale_to_agents.hpp"
#include "core/scene/scene_reader.hpp"
#include "core/scene/scene_writer.hpp"
#include "io/scene_file.hpp"

namespace shoal::python {
namespace {

namespace fs = std::filesystem;
using core::Scene;

Scene with_absolute_folder(Scene scene) {
  scene.make_folder_absolute();
  return scene;
}

/// The source location of each table and key, by path. Serializing a scene changes its line
/// numbers, so a pickle carries these for error messages. They are file paths, as they need not be
/// UTF-8.
using Origins = std::map<std::string, fs::path>;

std::string path_of(const core::Section& section, const core::Table& table, core::Key key) {
  return section.path_of(table) + '.' + table.schema()[key].name;
}

Origins origins_of(const Scene& scene) {
  Origins origins;
  for (const core::Section& section : scene.sections()) {
    for (const core::Table& table : section.tables) {
      for (const core::Key key : table.schema().keys()) {
        const bool is_set = table.is_set(key);
        origins[is_set ? path_of(section, table, key) : section.path_of(table)] = table.origin(key);
      }
    }
  }
  return origins;
}

Scene with_origins(Scene scene, const Origins& origins) {
  const auto origin = [&](const std::string& path) {
    return origins.contains(path) ? origins.at(path).string() : scene.source();
  };
  for (const core::Section& section : scene.sections()) {
    for (core::Table& table : scene.section(section.name, scene.source()).tables) {
      core::Table located(table.schema(), table.section(), origin(section.path_of(table)));
      for (const core::Key key : table.schema().keys()) {
        if (table.is_set(key))
          located.set(key, table.value(key), origin(path_of(section, table, key)));
      }
      table = std::move(located);
    }
  }
  return scene;
}

}  // namespace

/// Each edit returns a new scene, so one that is refused leaves no trace.
void bind_scene(nb::module_& module) {
  module.def("scenes", [] {
    std::map<std::string_view, std::string_view> summaries;
    for (const core::BuiltinScene& scene : core::builtin_scenes())
      summaries[scene.name] = scene.summary();
    return summaries;
  });
  nb::class_<Scene>(module, "Scene")
      .def_static(
          "load",
          [](const fs::path& name) { return with_absolute_folder(api::load_scene(name.string())); })
      .def_static("parse",
                  [](std::string_view toml, const std::string& source, const fs::path& folder) {
                    return with_absolute_folder(core::parse_scene(toml, source, folder));
                  })
      .def_prop_ro("source", [](const Scene& scene) { return fs::path(scene.source()); })
      .def_prop_ro("folder", &Scene::folder)
      .def("get",
           [](Scene& scene, const std::string& path) {
             const core::Value* value = scene.get(path, path);
             return value != nullptr ? std::optional(value->to_toml()) : std::nullopt;
           })
      .def("with_key",
           [](Scene scene, const std::string& path, std::string_view value) {
             core::set_from_text(scene, path, value, path);
             return scene;
           })
      .def("with_table",
           [](Scene scene, std::string_view section, std::string_view keys) {
             core::add_from_text(scene, section, {}, {}, keys, "add");
             return scene;
           })
      .def("without_table",
           [](Scene scene, std::string_view section, std::string_view name) {
             scene.remove(section, name, "remove");
             return scene;
           })
      .def("with_agents",
           [](Scene scene, std::int64_t agents) {
             core::scale_to_agents(scene, agents, "scale");
             return scene;
           })
      .def("with_files",
           [](Scene scene, const std::function<std::string(const fs::path&)>& rename) {
             scene.remap_files(rename);
             return scene;
           })
      .def("origins", &origins_of)
      .def("with_origins", &with_origins)
      .def("to_toml", &core::unresolved_scene_toml)
      .def("save", [](const Scene& scene, const fs::path& file) { io::write_scene(file, scene); });
}

}  // namespace shoal::python
