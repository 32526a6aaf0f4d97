#pragma once

#include <cstdint>

#include "core/geometry/collision_types.hpp"
#include "layers.hpp"
#include "shoal/quat.hpp"

namespace shoal::io {

/// The unit, up axis and frame numbering of an export. The default is Shoal's own and leaves values
/// bit-identical. Each conversion is the inverse of what `units` and `up` do on import.
struct ExportSpace {
  double meters_per_unit = 1;
  bool is_z_up = false;
  std::int64_t first_frame = 0;
  Vec3d origin;  ///< see `World::origin`

  [[nodiscard]] float length(double meters) const {
    return static_cast<float>(meters / meters_per_unit);
  }
  [[nodiscard]] Vec3 direction(Vec3 v) const { return is_z_up ? Vec3{v.x, 0 - v.z, v.y} : v; }
  [[nodiscard]] Vec3 point(Vec3 p) const {
    return direction({length(p.x), length(p.y), length(p.z)});
  }
  [[nodiscard]] bool has_origin() const { return dot(origin, origin) > 0; }
  /// A point of the simulation in the scene's true coordinates, in full and rounded to floats.
  [[nodiscard]] Vec3d exact_position(Vec3 local) const {
    const Vec3d p = (1 / meters_per_unit) * (origin + to_vec3d(local));
    return is_z_up ? Vec3d(p.x, 0 - p.z, p.y) : p;
  }
  [[nodiscard]] Vec3 position(Vec3 local) const {
    return has_origin() ? to_vec3(exact_position(local)) : point(local);
  }
  /// Per second of output time, as motion blur needs. `speed` is simulated seconds per such second.
  [[nodiscard]] Vec3 velocity(Vec3 v, double speed) const {
    const auto factor = static_cast<float>(speed);
    return point({factor * v.x, factor * v.y, factor * v.z});
  }
  /// For a model whose vertices have been converted by `direction`.
  [[nodiscard]] Quat orientation(Quat q) const {
    const Vec3 axis = direction({q.x, q.y, q.z});
    return {axis.x, axis.y, axis.z, q.w};
  }
  [[nodiscard]] std::int64_t frame_number(std::int64_t frame) const { return first_frame + frame; }
  [[nodiscard]] char up() const { return is_z_up ? 'z' : 'y'; }
};

}  // namespace shoal::io
