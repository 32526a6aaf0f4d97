#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <bit>

#include "bindings/arrays.hpp"
#include "bindings/running.hpp"
#include "core/sim/measure/measure.hpp"
#include "core/sim/rewriting.hpp"

namespace shoal::python {
namespace {

using Ids = Given<std::uint32_t>;
using Vectors = Given<float>;
using Three = std::array<float, 3>;
using Four = std::array<float, 4>;

Running start(core::Scene scene, const Options& options, nb::handle poll) {
  std::unique_ptr<core::Access::Impl> impl;
  {
    const nb::gil_scoped_release unlocked;
    impl = std::make_unique<core::Access::Impl>(std::move(scene), options);
  }
  {
    const Stepping stepping(impl->playhead, poll, {});
    impl->start();
  }
  return {core::Access::wrap(std::move(impl))};
}

template <class Number, auto kColumn>
auto column(const Running& self) {
  return array_of<Number>((self.simulation.*kColumn)());
}

template <auto kSet>
void rewrite(Running& self, const Vectors& vectors) {
  (self.playhead().*kSet)(items_of<Vec3>(vectors));
}

void bind_agents(nb::class_<Running>& type) {
  type.def("ids", column<std::uint32_t, &Simulation::ids>)
      .def("species", column<std::uint16_t, &Simulation::species>)
      .def("positions", column<float, &Simulation::positions>)
      .def("velocities", column<float, &Simulation::velocities>)
      .def("orientations", column<float, &Simulation::orientations>)
      .def("phases", column<float, &Simulation::phases>)
      .def("scales", column<float, &Simulation::scales>)
      .def("set_positions", rewrite<&core::Playhead::set_positions>)
      .def("set_velocities", rewrite<&core::Playhead::set_velocities>)
      .def("accelerate",
           [](Running& self, const Ids& ids, const Vectors& accelerations) {
             core::accelerate(self.engine(), items_of<std::uint32_t>(ids),
                              items_of<Vec3>(accelerations));
           })
      .def("spawn",
           [](Running& self, std::string_view species, std::size_t count,
              const std::optional<Three>& center) {
             const auto point = center ? std::optional(std::bit_cast<Vec3>(*center)) : std::nullopt;
             return array_of<std::uint32_t, std::uint32_t>(
                 self.simulation.spawn(species, count, point));
           })
      .def("spawn_at",
           [](Running& self, std::string_view species, const Vectors& positions,
              const Vectors& velocities) {
             return array_of<std::uint32_t, std::uint32_t>(self.simulation.spawn(
                 species, items_of<Vec3>(positions), items_of<Vec3>(velocities)));
           })
      .def("remove", [](Running& self,
                        const Ids& ids) { self.simulation.remove(items_of<std::uint32_t>(ids)); })
      .def("measure", [](Running& self) {
        core::Measurements found;
        {
          const nb::gil_scoped_release unlocked;
          found = core::measure(self.playhead().frame(), self.engine().model(),
                                self.engine().workers());
        }
        nb::dict values;
        for_each_measurement(found, [&](const char* name, auto value) { values[name] = value; });
        return values;
      });
}

void bind_set(nb::class_<Running>& type) {
  type.def("move_target",
           [](Running& self, std::string_view name, const Three& position) {
             self.simulation.move_target(name, std::bit_cast<Vec3>(position));
           })
      .def(
          "add_obstacle",
          [](Running& self, std::string_view name, std::string_view keys) {
            self.simulation.add_obstacle(name, keys);
          },
          Unlocked())
      .def("add_mesh",
           [](Running& self, std::string_view name, const Vectors& vertices, const Ids& indices,
              std::string_view keys) {
             const auto corners = items_of<Vec3>(vertices);
             const auto faces = items_of<std::uint32_t>(indices);
             const nb::gil_scoped_release unlocked;
             self.simulation.add_obstacle(name, corners, faces, keys);
           })
      .def("move_obstacle",
           [](Running& self, std::string_view name, const Three& position,
              const std::optional<Four>& rotation) {
             const auto turn =
                 rotation ? std::optional(std::bit_cast<Quat>(*rotation)) : std::nullopt;
             self.simulation.move_obstacle(name, std::bit_cast<Vec3>(position), turn);
           })
      .def("remove_obstacle",
           [](Running& self, std::string_view name) { self.simulation.remove_obstacle(name); });
}

}  // namespace

void bind_simulation(nb::module_& module) {
  nb::class_<Options>(module, "Options")
      .def(nb::init<std::string, int, std::string, std::string>());

  nb::class_<Running> type(module, "Simulation");
  type.def_static("start", start)
      .def("step",
           [](Running& self, std::int64_t count, nb::handle poll, const Hook& before_step) {
             const Stepping stepping(self.playhead(), poll, before_step);
             self.simulation.step(count);
           })
      .def("advance",
           [](Running& self, double seconds, nb::handle poll, const Hook& before_step) {
             const Stepping stepping(self.playhead(), poll, before_step);
             self.simulation.advance(seconds);
           })
      .def(
          "set",
          [](Running& self, std::string_view path, std::string_view value) {
            self.simulation.set(path, value);
          },
          Unlocked())
      .def("scene", [](const Running& self) { return self.engine().scene(); })
      .def("warnings", [](const Running& self) { return self.engine().warnings(); })
      .def("species_names", [](const Running& self) { return self.simulation.species_names(); })
      .def("dimensions", [](const Running& self) { return self.engine().model().world.dimensions; })
      .def("size", [](const Running& self) { return self.engine().tally().size; })
      .def("steps", [](const Running& self) { return self.engine().tally().step; })
      .def("time", [](const Running& self) { return self.simulation.time(); })
      .def(
          "state_hash", [](const Running& self) { return self.simulation.state_hash(); },
          Unlocked());
  bind_agents(type);
  bind_set(type);
}

}  // namespace shoal::python
