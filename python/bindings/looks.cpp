// What another renderer needs. Each struct passes as a dictionary of its fields.
#include "bindings/arrays.hpp"

namespace shoal::python {
namespace {

using nb::literals::operator""_a;

template <class... Fields>
nb::dict fields_of(Fields&&... fields) {
  return nb::cast<nb::dict>(
      nb::handle(reinterpret_cast<PyObject*>(&PyDict_Type))(std::forward<Fields>(fields)...));
}

nb::object mesh_fields(const std::shared_ptr<const MeshData>& mesh) {
  if (!mesh) return nb::none();
  nb::list levels;
  for (const std::vector<std::uint32_t>& indices : mesh->indices)
    levels.append(to_array<std::uint32_t>(indices));
  return fields_of("poses"_a = mesh->pose_count, "positions"_a = to_array<float>(mesh->positions),
                   "normals"_a = to_array<float>(mesh->normals),
                   "colors"_a = to_array<float>(mesh->colors), "levels"_a = levels);
}

nb::dict instance_fields(Simulation& self, std::string_view species) {
  const std::size_t count = self.looks().write_instances({}, 0, species);
  std::vector<Transform> transforms(count);
  std::vector<Rgb> colors(count);
  std::vector<float> phases(count);
  std::array<std::vector<std::uint32_t>, 4> words;
  words.fill(std::vector<std::uint32_t>(count));
  auto& [poses, states, ids, kinds] = words;
  self.looks().write_instances({{transforms.data()},
                                {colors.data()},
                                {phases.data()},
                                {poses.data()},
                                {states.data()},
                                {ids.data()},
                                {kinds.data()}},
                               count, species);
  return fields_of(
      "transforms"_a = to_array<float>(transforms), "colors"_a = to_array<float>(colors),
      "phases"_a = to_array<float>(phases), "poses"_a = to_array<std::uint32_t>(poses),
      "states"_a = to_array<std::uint32_t>(states), "ids"_a = to_array<std::uint32_t>(ids),
      "species"_a = to_array<std::uint32_t>(kinds));
}

}  // namespace

void bind_looks(nb::class_<Simulation>& type) {
  type.def("instances", instance_fields)
      .def("species_looks",
           [](Simulation& self) {
             nb::list all;
             for (const SpeciesLook& look : self.looks().species())
               all.append(fields_of("name"_a = look.name, "model"_a = mesh_fields(look.model),
                                    "color"_a = look.color, "radius"_a = look.radius));
             return all;
           })
      .def("obstacle_looks",
           [](Simulation& self) {
             nb::list all;
             for (const ObstacleLook& look : self.looks().obstacles()) {
               all.append(fields_of("name"_a = look.name, "mesh"_a = mesh_fields(look.mesh),
                                    "transform"_a = look.transform, "color"_a = look.color,
                                    "finish"_a = static_cast<int>(look.finish),
                                    "is_container"_a = look.is_container));
             }
             return all;
           })
      .def("camera", [](Simulation& self, double aspect) {
        const CameraView view = self.looks().camera(aspect);
        return fields_of("eye"_a = to_list(view.eye), "right"_a = to_list(view.right),
                         "up"_a = to_list(view.up), "forward"_a = to_list(view.forward),
                         "focal"_a = view.focal, "distance"_a = view.distance);
      });
}

}  // namespace shoal::python
