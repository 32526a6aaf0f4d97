#pragma once

#include <array>
#include <cmath>

#include "core/base/math/scalar.hpp"

namespace shoal::core {

/// A rotation. `axis` is the vector part: the unit axis times the sine of half the angle.
struct Quaternion {
  Vec3d axis;
  double w = 1;

  /// Euler angles: about the fixed x, then y, then z axis.
  static Quaternion from_degrees(const Vec3d& degrees);
  /// The rotation that takes x, y and z to these, which are orthonormal and right-handed.
  static Quaternion from_axes(const Vec3d& x, const Vec3d& y, const Vec3d& z);

  [[nodiscard]] Quaternion normalized() const;
  [[nodiscard]] Vec3d rotate(const Vec3d& point) const;
};

/// `b`, then `a`.
Quaternion operator*(const Quaternion& a, const Quaternion& b);
/// Spherical linear interpolation along the shorter arc.
Quaternion slerp(const Quaternion& a, Quaternion b, double fraction);

/// Maps a point p to origin + p.x·axes[0] + p.y·axes[1] + p.z·axes[2].
struct Affine {
  std::array<Vec3d, 3> axes = {Vec3d(1, 0, 0), Vec3d(0, 1, 0), Vec3d(0, 0, 1)};
  Vec3d origin;

  /// Scales, then rotates, then translates.
  static Affine from(const Vec3d& position, const Quaternion& rotation, const Vec3d& scale);
  static Affine scaling(const Vec3d& scale) {
    return {{Vec3d(scale.x, 0, 0), Vec3d(0, scale.y, 0), Vec3d(0, 0, scale.z)}};
  }

  [[nodiscard]] Vec3d transform_vector(const Vec3d& v) const {
    return v.x * axes[0] + v.y * axes[1] + v.z * axes[2];
  }
  Vec3d operator()(const Vec3d& point) const { return origin + transform_vector(point); }
  [[nodiscard]] double determinant() const { return dot(axes[0], cross(axes[1], axes[2])); }
  [[nodiscard]] Affine inverse() const;
};

/// `b`, then `a`.
Affine operator*(const Affine& a, const Affine& b);
bool operator==(const Affine& a, const Affine& b);

/// Maps a point that `before` has placed to how far `after` places it from there.
inline Affine displacement_between(const Affine& before, const Affine& after) {
  Affine displacement = after * before.inverse();
  for (int axis = 0; axis < 3; ++axis) displacement.axes[axis][axis] -= 1;
  return displacement;
}

/// A transform split into a positive scale along each axis, followed by an isometry, which includes
/// any mirroring. Shear is dropped.
struct DecomposedTransform {
  explicit DecomposedTransform(const Affine& transform);

  [[nodiscard]] Affine composed() const { return rigid * Affine::scaling(scale); }

  Affine rigid;
  Vec3d scale;
};

/// An axis-aligned bounding box. It starts empty.
struct Aabb {
  Vec3d low{HUGE_VAL};
  Vec3d high{-HUGE_VAL};

  void include(const Vec3d& point) {
    low = min(low, point);
    high = max(high, point);
  }
  [[nodiscard]] Vec3d center() const { return 0.5 * (low + high); }
  [[nodiscard]] Vec3d size() const { return high - low; }
  /// Bit k of `index` picks the high end of axis k.
  [[nodiscard]] Vec3d corner(unsigned index) const;
  [[nodiscard]] Aabb padded(double margin) const {
    return {low - Vec3d(margin), high + Vec3d(margin)};
  }
  [[nodiscard]] Aabb transformed(const Affine& transform) const;
  [[nodiscard]] bool overlaps(const Aabb& other) const;
};

inline double min_component(const Vec3d& p) { return scalar::min(p.x, scalar::min(p.y, p.z)); }
inline double max_component(const Vec3d& p) { return scalar::max(p.x, scalar::max(p.y, p.z)); }

}  // namespace shoal::core
