// Reading, changing and finding agents, and their events.
#include "bindings/arrays.hpp"

namespace shoal::python {
namespace {

using IdSpan = std::span<const std::uint32_t>;
using VectorSpan = std::span<const Vec3>;

template <class Number, auto kColumn>
auto column(const Simulation& self) {
  return to_array<Number>((self.*kColumn)());
}

nb::object column_by_name(const Simulation& self, Text name) {
  return std::visit(
      []<class T>(std::span<const T> values) {
        return nb::cast(to_array<std::conditional_t<std::is_arithmetic_v<T>, T, float>>(values));
      },
      self.column(name));
}

template <void (Simulation::*kSet)(VectorSpan)>
void set_all(Simulation& self, const Floats& vectors) {
  (self.*kSet)(to_vector<Vec3>(vectors));
}

template <void (Simulation::*kSet)(IdSpan, VectorSpan)>
void set_some(Simulation& self, const Ids& ids, const Floats& vectors) {
  (self.*kSet)(to_vector<std::uint32_t>(ids), to_vector<Vec3>(vectors));
}

void bind_columns(nb::class_<Simulation>& type) {
  type.def("size", &Simulation::size)
      .def("is_alive", &Simulation::is_alive)
      .def("index_of", &Simulation::index_of)
      .def("origin", &Simulation::origin)
      .def("species_names", &Simulation::species_names)
      .def("attribute_names", &Simulation::attribute_names)
      .def("column", column_by_name)
      .def("ids", column<std::uint32_t, &Simulation::ids>)
      .def("species", column<std::uint16_t, &Simulation::species>)
      .def("positions", column<float, &Simulation::positions>)
      .def("local_positions", column<float, &Simulation::local_positions>)
      .def("unwrapped_positions", column<double, &Simulation::unwrapped_positions>)
      .def("velocities", column<float, &Simulation::velocities>)
      .def("orientations", column<float, &Simulation::orientations>)
      .def("phases", column<float, &Simulation::phases>)
      .def("scales", column<float, &Simulation::scales>)
      .def("attribute",
           [](const Simulation& self, Text name) { return to_array<float>(self.attribute(name)); });
}

void bind_control(nb::class_<Simulation>& type) {
  type.def("set_local_positions", set_all<&Simulation::set_local_positions>)
      .def("set_velocities", set_all<&Simulation::set_velocities>)
      .def("set_local_positions_of", set_some<&Simulation::set_local_positions>)
      .def("set_velocities_of", set_some<&Simulation::set_velocities>)
      .def("set_attribute_of",
           [](Simulation& self, Text name, const Ids& ids, const Floats& values) {
             self.set_attribute(name, to_vector<std::uint32_t>(ids), to_vector<float>(values));
           })
      .def("accelerate",
           [](Simulation& self, const Ids& ids, const Floats& accelerations, double seconds) {
             self.accelerate(to_vector<std::uint32_t>(ids), to_vector<Vec3>(accelerations),
                             seconds);
           })
      .def("spawn",
           [](Simulation& self, Text species, std::size_t count,
              const std::optional<Float3>& center) {
             return to_array<std::uint32_t>(self.spawn(
                 species, count, center ? std::optional(to_vec3(*center)) : std::nullopt));
           })
      .def("spawn_at",
           [](Simulation& self, Text species, const Floats& positions, const Floats& velocities) {
             return to_array<std::uint32_t>(
                 self.spawn(species, to_vector<Vec3>(positions), to_vector<Vec3>(velocities)));
           })
      .def("remove",
           [](Simulation& self, const Ids& ids) { self.remove(to_vector<std::uint32_t>(ids)); });
}

/// Pairs and neighbors pass as rows of words, which Python views as their fields.
void bind_queries(nb::class_<Simulation>& type) {
  type.def("pairs",
           [](const Simulation& self, double radius) {
             std::vector<Pair> pairs;
             {
               const nb::gil_scoped_release released;
               pairs = self.pairs(radius);
             }
             return to_array<std::uint32_t>(pairs);
           })
      .def("query_ball",
           [](const Simulation& self, const Float3& center, double radius, Text species) {
             return to_array<std::uint32_t>(self.query_ball(to_vec3(center), radius, species));
           })
      .def("query_nearest",
           [](const Simulation& self, const Float3& point, std::size_t k, Text species) {
             return to_array<std::uint32_t>(self.query_nearest(to_vec3(point), k, species));
           })
      .def("raycast",
           [](const Simulation& self, const Float3& from, const Float3& direction, double distance,
              bool agents, bool obstacles, const std::string& species) -> nb::object {
             const auto hit = self.raycast(
                 {to_vec3(from), to_vec3(direction), distance, agents, obstacles, species});
             if (!hit) return nb::none();
             return nb::make_tuple(hit->id, hit->obstacle, hit->distance, to_list(hit->point),
                                   to_list(hit->normal));
           })
      .def("record_events", &Simulation::record_events)
      .def("take_events", [](Simulation& self) {
        nb::list events;
        for (const auto& [time, kind, id, species, other, position] : self.take_events())
          events.append(
              nb::make_tuple(time, static_cast<int>(kind), id, species, other, to_list(position)));
        return events;
      });
}

}  // namespace

void bind_agents(nb::class_<Simulation>& type) {
  bind_columns(type);
  bind_control(type);
  bind_queries(type);
}

}  // namespace shoal::python
