#include "core/geometry/transform.hpp"

#include <algorithm>

#include "core/base/math/math.hpp"

namespace shoal::core {
namespace {

double dot(const Quaternion& a, const Quaternion& b) { return add_dot(a.w * b.w, a.axis, b.axis); }

bool same(const Point& a, const Point& b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

}  // namespace

Quaternion Quaternion::from_degrees(const Point& degrees) {
  Quaternion whole;
  for (int axis = 0; axis < 3; ++axis) {
    if (degrees[axis] == 0) continue;
    Quaternion part{.w = portable::cos_turns(degrees[axis] / 720)};
    part.axis[axis] = portable::sin_turns(degrees[axis] / 720);
    whole = part * whole;
  }
  return whole;
}

Quaternion Quaternion::from_axes(const Point& x, const Point& y, const Point& z) {
  // Shepperd's method: each candidate is the quaternion times four times one of its components. The
  // longest is the most accurate.
  const std::array<Quaternion, 4> multiples = {{
      {{y.z - z.y, z.x - x.z, x.y - y.x}, 1 + x.x + y.y + z.z},
      {{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z}, y.z - z.y},
      {{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y}, z.x - x.z},
      {{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}, x.y - y.x},
  }};
  return std::ranges::max(multiples, {}, [](const Quaternion& q) { return dot(q, q); })
      .normalized();
}

Quaternion Quaternion::normalized() const {
  const double size = std::sqrt(dot(*this, *this));
  return size > 0 ? Quaternion{(1 / size) * axis, w / size} : Quaternion();
}

Point Quaternion::turn(const Point& point) const {
  const Point twice = 2.0 * cross(axis, point);
  return point + w * twice + cross(axis, twice);
}

Quaternion operator*(const Quaternion& a, const Quaternion& b) {
  return {a.w * b.axis + b.w * a.axis + cross(a.axis, b.axis), a.w * b.w - dot(a.axis, b.axis)};
}

Quaternion slerp(const Quaternion& a, Quaternion b, double share) {
  if (dot(a, b) < 0) b = {-1.0 * b.axis, -b.w};
  double of_a = 1 - share;
  double of_b = share;
  if (dot(a, b) < 1 - 1e-6) {
    const double turns = portable::acos_turns(dot(a, b));
    of_a = portable::sin_turns(of_a * turns);
    of_b = portable::sin_turns(of_b * turns);
  }
  return Quaternion{of_a * a.axis + of_b * b.axis, of_a * a.w + of_b * b.w}.normalized();
}

Affine Affine::from(const Point& position, const Quaternion& rotation, const Point& scale) {
  Affine transform{.origin = position};
  for (int axis = 0; axis < 3; ++axis) {
    transform.axes[axis] = scale[axis] * rotation.turn(transform.axes[axis]);
  }
  return transform;
}

Affine Affine::inverse() const {
  Affine back;
  const double per_volume = 1 / determinant();
  for (int row = 0; row < 3; ++row) {
    const Point normal = per_volume * cross(axes[(row + 1) % 3], axes[(row + 2) % 3]);
    for (int column = 0; column < 3; ++column) back.axes[column][row] = normal[column];
  }
  back.origin = -1.0 * back.along(origin);
  return back;
}

Affine operator*(const Affine& a, const Affine& b) {
  return {{a.along(b.axes[0]), a.along(b.axes[1]), a.along(b.axes[2])}, a(b.origin)};
}

bool operator==(const Affine& a, const Affine& b) {
  return same(a.origin, b.origin) && std::ranges::equal(a.axes, b.axes, same);
}

Placement::Placement(const Affine& transform) : rigid{.axes = {}, .origin = transform.origin} {
  constexpr double kThinnest = 1e-9;  // queries divide by the scale
  const auto beside_others = [&](Point way) {
    for (const Point& other : rigid.axes) way = scalar::Algebra().across(way, other);
    return way;
  };
  for (int axis = 0; axis < 3; ++axis) {
    const Point way = beside_others(transform.axes[axis]);
    scale[axis] = std::max(length(way), kThinnest);
    const bool is_flat = length(way) <= kThinnest * (1 + length(transform.axes[axis]));
    if (!is_flat) rigid.axes[axis] = (1 / length(way)) * way;
  }
  // Complete the basis along any degenerate axis.
  for (Point& axis : rigid.axes) {
    for (const Point& other : Affine().axes) {
      if (length(axis) > 0) break;
      const Point way = beside_others(other);
      if (length(way) > 0.5) axis = (1 / length(way)) * way;
    }
  }
}

Point Extent::corner(unsigned index) const {
  return {((index & 1U) != 0 ? high : low).x, ((index & 2U) != 0 ? high : low).y,
          ((index & 4U) != 0 ? high : low).z};
}

Extent Extent::transformed(const Affine& transform) const {
  Point reach;
  for (int axis = 0; axis < 3; ++axis) {
    reach = add_scaled(reach, size()[axis] / 2, abs(transform.axes[axis]));
  }
  return {transform(center()) - reach, transform(center()) + reach};
}

bool Extent::overlaps(const Extent& other) const {
  return least_part(min(high, other.high) - max(low, other.low)) >= 0;
}

}  // namespace shoal::core
