#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <bit>

#include "bindings/arrays.hpp"
#include "bindings/py_simulation.hpp"
#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/sim/measure/measure.hpp"
#include "core/sim/set_state.hpp"

namespace shoal::python {
namespace {

using Ids = InputArray<std::uint32_t>;
using Vectors = InputArray<float>;
using Float3 = std::array<float, 3>;
using Float4 = std::array<float, 4>;

PySimulation start(core::Scene scene, const Options& options, nb::handle poll) {
  std::unique_ptr<core::Access::Impl> impl;
  {
    const nb::gil_scoped_release released;
    impl = std::make_unique<core::Access::Impl>(std::move(scene), options);
  }
  {
    const GilRelease gil_release(impl->engine.clock(), poll, {});
    impl->start();
  }
  return {core::Access::wrap(std::move(impl))};
}

template <class Number, auto kColumn>
auto column(const PySimulation& self) {
  return to_array<Number>((self.simulation.*kColumn)());
}

/// Any column of the table that reaches frames.
nb::object column_by_name(const PySimulation& self, std::string_view name) {
  if (name == core::column_info::position.name)
    return nb::cast(column<float, &Simulation::positions>(self));
  std::vector<std::string> names;
  nb::object array;
  for_each_column(
      [&]<class T>(const core::ColumnInfo& info, const std::vector<T>& values) {
        if (!info.reaches(core::Visibility::kFrames) || !info.exists(self.engine().model())) return;
        names.emplace_back(info.name_in(self.engine().model()));
        using Number = std::conditional_t<std::is_arithmetic_v<T>, T, float>;
        if (names.back() == name) array = nb::cast(to_array<Number, T>(values));
      },
      self.clock().frame());
  if (array.is_valid()) return array;
  core::refuse("column", "these agents have no column {}; {}", core::quote(name),
               core::suggest(name, names));
}

template <auto kSet>
void set_column(PySimulation& self, const Vectors& vectors) {
  (self.clock().*kSet)(to_vector<Vec3>(vectors));
}

void bind_agents(nb::class_<PySimulation>& type) {
  type.def("column", column_by_name)
      .def("ids", column<std::uint32_t, &Simulation::ids>)
      .def("species", column<std::uint16_t, &Simulation::species>)
      .def("positions", column<float, &Simulation::positions>)
      .def("local_positions", column<float, &Simulation::local_positions>)
      .def("origin", [](const PySimulation& self) { return self.simulation.origin(); })
      .def("velocities", column<float, &Simulation::velocities>)
      .def("orientations", column<float, &Simulation::orientations>)
      .def("phases", column<float, &Simulation::phases>)
      .def("scales", column<float, &Simulation::scales>)
      .def("set_local_positions", set_column<&core::FrameClock::set_positions>)
      .def("set_velocities", set_column<&core::FrameClock::set_velocities>)
      .def("attribute_names",
           [](const PySimulation& self) { return self.simulation.attribute_names(); })
      .def("attribute",
           [](const PySimulation& self, std::string_view name) {
             return to_array<float>(self.simulation.attribute(name));
           })
      .def("set_attribute",
           [](PySimulation& self, std::string_view name, const InputArray<float>& values) {
             self.simulation.set_attribute(name, to_vector<float>(values));
           })
      .def("lacks_images",
           [](const PySimulation& self) {
             const core::World& world = self.engine().model().world;
             return world.boundary == core::Boundary::kWrap && !world.counts_images;
           })
      .def("unwrapped_positions",
           [](const PySimulation& self) {
             return to_array<double, std::array<double, 3>>(self.simulation.unwrapped_positions());
           })
      .def("pairs",
           [](const PySimulation& self, double radius) {
             std::vector<Pair> pairs;
             {
               const nb::gil_scoped_release released;
               pairs = self.simulation.pairs(radius);
             }
             return to_array<std::uint32_t, Pair>(pairs);
           })
      .def("accelerate",
           [](PySimulation& self, const Ids& ids, const Vectors& accelerations) {
             core::accelerate(self.engine(), to_vector<std::uint32_t>(ids),
                              to_vector<Vec3>(accelerations));
           })
      .def("spawn",
           [](PySimulation& self, std::string_view species, std::size_t count,
              const std::optional<Float3>& center) {
             const auto point = center ? std::optional(std::bit_cast<Vec3>(*center)) : std::nullopt;
             return to_array<std::uint32_t, std::uint32_t>(
                 self.simulation.spawn(species, count, point));
           })
      .def("spawn_at",
           [](PySimulation& self, std::string_view species, const Vectors& positions,
              const Vectors& velocities) {
             return to_array<std::uint32_t, std::uint32_t>(self.simulation.spawn(
                 species, to_vector<Vec3>(positions), to_vector<Vec3>(velocities)));
           })
      .def("remove", [](PySimulation& self,
                        const Ids& ids) { self.simulation.remove(to_vector<std::uint32_t>(ids)); })
      .def("measure", [](PySimulation& self, const std::vector<std::string>& names) {
        core::Measurements found;
        {
          const nb::gil_scoped_release released;
          found = core::measure(self.clock().whole_step(), self.engine().model(),
                                self.engine().workers(), names);
        }
        nb::dict values;
        for_each_measurement(self.engine().model(), found,
                             [&](const char* name, auto value, core::Analysis /*analysis*/) {
                               values[name] = value;
                             });
        return values;
      });
}

void bind_obstacles(nb::class_<PySimulation>& type) {
  type.def("move_target",
           [](PySimulation& self, std::string_view name, const Float3& position) {
             self.simulation.move_target(name, std::bit_cast<Vec3>(position));
           })
      .def(
          "add_obstacle",
          [](PySimulation& self, std::string_view name, std::string_view keys) {
            self.simulation.add_obstacle(name, keys);
          },
          WithoutGil())
      .def("add_mesh",
           [](PySimulation& self, std::string_view name, const Vectors& vertices,
              const Ids& indices, std::string_view keys) {
             const auto points = to_vector<Vec3>(vertices);
             const auto faces = to_vector<std::uint32_t>(indices);
             const nb::gil_scoped_release released;
             self.simulation.add_obstacle(name, points, faces, keys);
           })
      .def("move_obstacle",
           [](PySimulation& self, std::string_view name, const Float3& position,
              const std::optional<Float4>& rotation) {
             const auto quaternion =
                 rotation ? std::optional(std::bit_cast<Quat>(*rotation)) : std::nullopt;
             self.simulation.move_obstacle(name, std::bit_cast<Vec3>(position), quaternion);
           })
      .def("remove_obstacle", [](PySimulation& self, std::string_view name) {
        self.simulation.remove_obstacle(name);
      });
}

}  // namespace

void bind_simulation(nb::module_& module) {
  nb::class_<Options>(module, "Options")
      .def(nb::init<std::string, int, std::string, std::string>());

  module.def("multiples_between", &core::Timing::multiples_between);

  nb::class_<PySimulation> type(module, "Simulation");
  type.def_static("start", start)
      .def("step",
           [](PySimulation& self, std::int64_t count, nb::handle poll, const Hook& before_step) {
             const GilRelease gil_release(self.clock(), poll, before_step);
             self.simulation.step(count);
           })
      .def("advance",
           [](PySimulation& self, double seconds, nb::handle poll, const Hook& before_step) {
             const GilRelease gil_release(self.clock(), poll, before_step);
             self.simulation.advance(seconds);
           })
      .def(
          "set",
          [](PySimulation& self, std::string_view path, std::string_view value) {
            self.simulation.set(path, value);
          },
          WithoutGil())
      .def("scene", [](const PySimulation& self) { return self.engine().scene(); })
      .def("new_warnings", [](const PySimulation& self) { return self.engine().new_warnings(); })
      .def("species_names",
           [](const PySimulation& self) { return self.simulation.species_names(); })
      .def("dimensions",
           [](const PySimulation& self) { return self.engine().model().world.dimensions; })
      .def("size", [](const PySimulation& self) { return self.clock().agent_count(); })
      .def("steps", [](const PySimulation& self) { return self.engine().state_info().step; })
      .def("time", [](const PySimulation& self) { return self.simulation.time(); })
      .def(
          "state_hash", [](const PySimulation& self) { return self.simulation.state_hash(); },
          WithoutGil());
  bind_agents(type);
  bind_obstacles(type);
}

}  // namespace shoal::python
