#pragma once

#include <array>
#include <cmath>

#include "core/base/math/scalar.hpp"

namespace shoal::core {

/// A rotation. `axis` is the vector part: the unit axis times the sine of half the angle.
struct Quaternion {
  Point axis;
  double w = 1;

  /// Euler angles: about the fixed x, then y, then z axis.
  static Quaternion from_degrees(const Point& degrees);
  /// The rotation that takes x, y and z to these, which are orthonormal and right-handed.
  static Quaternion from_axes(const Point& x, const Point& y, const Point& z);

  [[nodiscard]] Quaternion normalized() const;
  [[nodiscard]] Point turn(const Point& point) const;
};

/// `b`, then `a`.
Quaternion operator*(const Quaternion& a, const Quaternion& b);
/// Spherical linear interpolation along the shorter arc.
Quaternion slerp(const Quaternion& a, Quaternion b, double share);

/// Maps a point p to origin + p.x·axes[0] + p.y·axes[1] + p.z·axes[2].
struct Affine {
  std::array<Point, 3> axes = {Point(1, 0, 0), Point(0, 1, 0), Point(0, 0, 1)};
  Point origin;

  /// Scales, then rotates, then translates.
  static Affine from(const Point& position, const Quaternion& rotation, const Point& scale);
  static Affine scaling(const Point& scale) {
    return {{Point(scale.x, 0, 0), Point(0, scale.y, 0), Point(0, 0, scale.z)}};
  }

  [[nodiscard]] Point along(const Point& v) const {
    return v.x * axes[0] + v.y * axes[1] + v.z * axes[2];
  }
  Point operator()(const Point& point) const { return origin + along(point); }
  [[nodiscard]] double determinant() const { return dot(axes[0], cross(axes[1], axes[2])); }
  [[nodiscard]] Affine inverse() const;
};

/// `b`, then `a`.
Affine operator*(const Affine& a, const Affine& b);
bool operator==(const Affine& a, const Affine& b);

/// A transform split into a positive scale along each axis, followed by an isometry, which includes
/// any mirroring. Shear is dropped.
struct Placement {
  explicit Placement(const Affine& transform);

  [[nodiscard]] Affine whole() const { return rigid * Affine::scaling(scale); }

  Affine rigid;
  Point scale;
};

/// An axis-aligned bounding box. It starts empty.
struct Extent {
  Point low{HUGE_VAL};
  Point high{-HUGE_VAL};

  void include(const Point& point) {
    low = min(low, point);
    high = max(high, point);
  }
  [[nodiscard]] Point center() const { return 0.5 * (low + high); }
  [[nodiscard]] Point size() const { return high - low; }
  /// Bit k of `index` picks the high end of axis k.
  [[nodiscard]] Point corner(unsigned index) const;
  [[nodiscard]] Extent padded(double margin) const {
    return {low - Point(margin), high + Point(margin)};
  }
  [[nodiscard]] Extent transformed(const Affine& transform) const;
  [[nodiscard]] bool overlaps(const Extent& other) const;
};

inline double least_part(const Point& p) { return scalar::min(p.x, scalar::min(p.y, p.z)); }
inline double greatest_part(const Point& p) { return scalar::max(p.x, scalar::max(p.y, p.z)); }

}  // namespace shoal::core
