#include "bindings/bindings.hpp"

namespace shoal::python {
namespace {

namespace fs = std::filesystem;

/// They pass as paths, since they need not be UTF-8.
using Origins = std::map<std::string, fs::path>;

}  // namespace

void bind_scene(nb::module_& module) {
  module.def("schema_json", schema_json);
  module.def("scenes", [] {
    std::map<std::string, std::string> summaries;
    for (const auto& [name, summary] : scene_summaries()) summaries[name] = summary;
    return summaries;
  });
  nb::class_<Scene>(module, "Scene")
      .def_static("load", &Scene::load)
      .def_static("parse", &Scene::parse)
      .def_prop_ro("source", [](const Scene& scene) { return fs::path(scene.source()); })
      .def_prop_ro("folder", &Scene::folder)
      .def("copy", [](const Scene& scene) { return scene; })
      .def("get", &Scene::get)
      .def("set", nb::overload_cast<std::string_view, std::string_view>(&Scene::set))
      .def("add_table", &Scene::add_table)
      .def("remove_table", &Scene::remove_table)
      .def("scale", &Scene::scale)
      .def("rename_files", &Scene::rename_files)
      .def("origins",
           [](const Scene& scene) {
             const Scene::Origins origins = scene.origins();
             return Origins(origins.begin(), origins.end());
           })
      .def("set_origins",
           [](Scene& scene, const Origins& origins) {
             scene.set_origins({origins.begin(), origins.end()});
           })
      .def("to_toml", &Scene::to_toml)
      .def("describe_json", &Scene::describe_json)
      .def("save", &Scene::save);
}

}  // namespace shoal::python
