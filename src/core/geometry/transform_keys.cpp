#include "core/geometry/transform_keys.hpp"

namespace shoal::core {

Quaternion rotation_of(const Table& table, Key key, int dimensions) {
  const Value& value = table.value(key);
  if (value.is_number()) {
    return Quaternion::from_degrees(value.number() * scalar::Algebra().up_axis(dimensions));
  }
  if (value.as<Value::List>().size() == 2) {
    table.reject(key, "has two numbers; use one angle, or three for x, y and z");
  }
  const Vec3d components = table.point(key, 3);
  if (value.as<Value::List>().size() == 3) return Quaternion::from_degrees(components);
  return Quaternion{components, value.as<Value::List>()[3].number()}.normalized();
}

Affine import_transform(const Table& table, Key units, Key up, FileSpace space) {
  if (table.is_set(units)) {
    constexpr std::array kMeters = {1.0, 0.01, 0.001, 1000.0, 0.0254, 0.3048, 0.9144};
    space.meters_per_unit = table.value(units).is_number()
                                ? table.number(units)
                                : kMeters[table.choice<std::size_t>(units)];
  }
  if (table.is_set(up)) space.up = Affine().axes[table.choice<std::size_t>(up)];

  // The smallest rotation that takes the file's up axis to +y. For z-up, it matches Blender's
  // exporters.
  const Vec3d x = space.up.x == 0 ? Vec3d(1, 0, 0) : Vec3d(0, -space.up.x, 0);
  return Affine::scaling(Vec3d(space.meters_per_unit)) *
         Affine{{x, space.up, cross(x, space.up)}}.inverse();
}

}  // namespace shoal::core
