// Creating, stepping, editing and rolling back a simulation.
#include <bit>

#include "bindings/arrays.hpp"
#include "bindings/python_hooks.hpp"

namespace shoal::python {
namespace {

using Rotation = std::optional<std::array<float, 4>>;

template <auto kPlace>
void place_obstacle(Simulation& self, std::string_view name, const Float3& position,
                    const Rotation& rotation) {
  (self.*kPlace)(name, to_vec3(position),
                 rotation ? std::optional(std::bit_cast<Quat>(*rotation)) : std::nullopt);
}

void bind_edits(nb::class_<Simulation>& type) {
  type.def("scene", &Simulation::scene)
      .def("set", nb::overload_cast<Text, Text>(&Simulation::set), WithoutGil())
      .def("add_table", &Simulation::add_table, WithoutGil())
      .def("remove_table", &Simulation::remove_table, WithoutGil())
      .def("edit", &Simulation::edit, WithoutGil())
      .def("move_target", [](Simulation& self, Text name,
                             const Float3& position) { self.move_target(name, to_vec3(position)); })
      .def("add_obstacle", nb::overload_cast<Text, Text>(&Simulation::add_obstacle), WithoutGil())
      .def("add_mesh",
           [](Simulation& self, Text name, const Floats& vertices, const Ids& indices, Text keys) {
             const auto points = to_vector<Vec3>(vertices);
             const auto faces = to_vector<std::uint32_t>(indices);
             const nb::gil_scoped_release released;
             self.add_obstacle(name, points, faces, keys);
           })
      .def("move_obstacle", place_obstacle<&Simulation::move_obstacle>)
      .def("teleport_obstacle", place_obstacle<&Simulation::teleport_obstacle>)
      .def("remove_obstacle", &Simulation::remove_obstacle);
}

nb::dict measure(const Simulation& self, const std::vector<std::string>& names) {
  std::vector<Measurement> found;
  {
    const nb::gil_scoped_release released;
    found = self.measure(names);
  }
  nb::dict values;
  for (const auto& [name, value, is_count] : found)
    values[name.c_str()] = is_count ? nb::cast(static_cast<std::int64_t>(value)) : nb::cast(value);
  return values;
}

}  // namespace

void bind_simulation(nb::module_& module) {
  nb::class_<Options>(module, "Options")
      .def(nb::init<std::string, int, std::string, std::string>())
      .def("use_assets",
           [](Options& self, std::shared_ptr<Assets> assets) { self.assets = std::move(assets); });

  module.def("multiples_between", multiples_between);

  nb::class_<Simulation> type(module, "Simulation");
  type.def_static(
          "start",
          [](const Scene& scene, const Options& options, nb::handle poll) {
            return Simulation(scene, options, python_hooks(poll));
          },
          WithoutGil())
      .def(
          "step",
          [](Simulation& self, std::int64_t count, nb::handle poll, const Hook& before_step) {
            self.step(count, python_hooks(poll, before_step));
          },
          WithoutGil())
      .def(
          "advance",
          [](Simulation& self, double seconds, nb::handle poll, const Hook& before_step) {
            self.advance(seconds, python_hooks(poll, before_step));
          },
          WithoutGil())
      .def("new_warnings", &Simulation::new_warnings)
      .def("dimensions", [](const Simulation& self) { return self.info().dimensions; })
      .def("steps", [](const Simulation& self) { return self.info().steps; })
      .def("lacks_images",
           [](const Simulation& self) {
             const SimulationInfo info = self.info();
             return info.boundary == SimulationInfo::Boundary::kWrap && !info.counts_crossings;
           })
      .def("time", &Simulation::time)
      .def("state_hash", &Simulation::state_hash, WithoutGil())
      .def("measure", measure)
      .def("snapshot",
           [](const Simulation& self) {
             const std::vector<std::byte> bytes = self.snapshot();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("restore",
           [](Simulation& self, const nb::bytes& bytes) {
             self.restore({static_cast<const std::byte*>(bytes.data()), bytes.size()});
           })
      .def("copy", &Simulation::copy, WithoutGil());
  bind_edits(type);
  bind_agents(type);
  bind_looks(type);
}

}  // namespace shoal::python
