#include "bindings/arrays.hpp"

namespace shoal::python {

void bind_assets(nb::module_& module) {
  using Numbers = std::vector<double>;
  nb::class_<Channel>(module, "Channel")
      .def("__init__", [](Channel* self, Numbers times, Numbers values, int interpolation) {
        new (self) Channel{std::move(times), std::move(values),
                           static_cast<Channel::Interpolation>(interpolation)};
      });
  nb::class_<AnimatedNode>(module, "AnimatedNode").def(nb::init<Channel, Channel, Channel>());
  nb::class_<Assets>(module, "Assets")
      .def(nb::init<>())
      .def("add_mesh",
           [](Assets& self, std::string_view file, const Floats& vertices, const Ids& indices,
              std::string_view node) {
             self.add_mesh(file, to_vector<Vec3>(vertices), to_vector<std::uint32_t>(indices),
                           node);
           })
      .def("add_points",
           [](Assets& self, std::string_view file, const Floats& points) {
             self.add_points(file, to_vector<Vec3>(points));
           })
      .def("add_grid",
           [](Assets& self, std::string_view file, const std::array<std::size_t, 3>& cells,
              const Floats& vectors, const std::optional<std::array<double, 6>>& bounds) {
             self.add_grid(file, cells, to_vector<Vec3>(vectors), bounds);
           })
      .def("add_motion",
           [](Assets& self, std::string_view file, std::string_view node,
              const std::vector<AnimatedNode>& chain) { self.add_motion(file, node, chain); });
}

}  // namespace shoal::python
