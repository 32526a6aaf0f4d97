#pragma once

#include "core/behaviors/behavior.hpp"
#include "core/geometry/transform_keys.hpp"

namespace shoal::core {

/// Adds the keys that place a file's contents in the world to a behavior's schema.
template <class Base>
struct PlacementKeys : Base {
  Key position = this->add({.name = "position",
                            .kinds = kVector | kTarget,
                            .default_text = "where its file says, else the world's center",
                            .unit = "m",
                            .help = "Where its origin lies."});
  Key rotation = this->add(rotation_key());
  Key scale = this->add(layout(scale_key()));
  Key units = this->add(units_key());
  Key up = this->add(up_key());

  /// From a file's coordinates to those of the state. `origin` is the default position there.
  [[nodiscard]] Affine placement(const Table& table, const PrepareContext& context,
                                 const Vec3d& origin, const FileSpace& space) const {
    Vec3d factors = table.point(scale, context.dimensions);
    if (context.dimensions == 2) factors.z = 1;
    return Affine::from(table.is_set(position) ? context.position(table, position) : origin,
                        rotation_of(table, rotation, context.dimensions), factors) *
           import_transform(table, units, up, space);
  }

 private:
  static Parameter layout(Parameter parameter) {
    parameter.is_layout = true;
    return parameter;
  }
};

}  // namespace shoal::core
