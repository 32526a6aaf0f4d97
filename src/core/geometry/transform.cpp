#include "core/geometry/transform.hpp"

#include <algorithm>

#include "core/base/math/portable_math.hpp"

namespace shoal::core {
namespace {

double dot(const Quaternion& a, const Quaternion& b) { return add_dot(a.w * b.w, a.axis, b.axis); }

bool same(const Vec3d& a, const Vec3d& b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

}  // namespace

Quaternion Quaternion::from_degrees(const Vec3d& degrees) {
  Quaternion whole;
  for (int axis = 0; axis < 3; ++axis) {
    if (degrees[axis] == 0) continue;
    Quaternion part{.w = portable::cos_turns(degrees[axis] / 720)};
    part.axis[axis] = portable::sin_turns(degrees[axis] / 720);
    whole = part * whole;
  }
  return whole;
}

Quaternion Quaternion::from_axes(const Vec3d& x, const Vec3d& y, const Vec3d& z) {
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

Vec3d Quaternion::rotate(const Vec3d& point) const {
  const Vec3d twice = 2.0 * cross(axis, point);
  return point + w * twice + cross(axis, twice);
}

Quaternion operator*(const Quaternion& a, const Quaternion& b) {
  return {a.w * b.axis + b.w * a.axis + cross(a.axis, b.axis), a.w * b.w - dot(a.axis, b.axis)};
}

Quaternion slerp(const Quaternion& a, Quaternion b, double fraction) {
  if (dot(a, b) < 0) b = {-1.0 * b.axis, -b.w};
  double weight_a = 1 - fraction;
  double weight_b = fraction;
  if (dot(a, b) < 1 - 1e-6) {
    const double turns = portable::acos_turns(dot(a, b));
    weight_a = portable::sin_turns(weight_a * turns);
    weight_b = portable::sin_turns(weight_b * turns);
  }
  return Quaternion{weight_a * a.axis + weight_b * b.axis, weight_a * a.w + weight_b * b.w}
      .normalized();
}

Affine Affine::from(const Vec3d& position, const Quaternion& rotation, const Vec3d& scale) {
  Affine transform{.origin = position};
  for (int axis = 0; axis < 3; ++axis) {
    transform.axes[axis] = scale[axis] * rotation.rotate(transform.axes[axis]);
  }
  return transform;
}

Affine Affine::inverse() const {
  Affine result;
  const double inverse_determinant = 1 / determinant();
  for (int row = 0; row < 3; ++row) {
    const Vec3d normal = inverse_determinant * cross(axes[(row + 1) % 3], axes[(row + 2) % 3]);
    for (int column = 0; column < 3; ++column) result.axes[column][row] = normal[column];
  }
  result.origin = -1.0 * result.transform_vector(origin);
  return result;
}

Affine operator*(const Affine& a, const Affine& b) {
  return {
      {a.transform_vector(b.axes[0]), a.transform_vector(b.axes[1]), a.transform_vector(b.axes[2])},
      a(b.origin)};
}

bool operator==(const Affine& a, const Affine& b) {
  return same(a.origin, b.origin) && std::ranges::equal(a.axes, b.axes, same);
}

DecomposedTransform::DecomposedTransform(const Affine& transform)
    : rigid{.axes = {}, .origin = transform.origin} {
  constexpr double kMinScale = 1e-9;  // queries divide by the scale
  const auto orthogonalize = [&](Vec3d direction) {
    for (const Vec3d& other : rigid.axes)
      direction = scalar::Algebra().perpendicular_part(direction, other);
    return direction;
  };
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3d direction = orthogonalize(transform.axes[axis]);
    scale[axis] = std::max(length(direction), kMinScale);
    const bool is_degenerate = length(direction) <= kMinScale * (1 + length(transform.axes[axis]));
    if (!is_degenerate) rigid.axes[axis] = (1 / length(direction)) * direction;
  }
  // Complete the basis along any degenerate axis.
  for (Vec3d& axis : rigid.axes) {
    for (const Vec3d& other : Affine().axes) {
      if (length(axis) > 0) break;
      const Vec3d direction = orthogonalize(other);
      if (length(direction) > 0.5) axis = (1 / length(direction)) * direction;
    }
  }
}

Vec3d Aabb::corner(unsigned index) const {
  return {((index & 1U) != 0 ? high : low).x, ((index & 2U) != 0 ? high : low).y,
          ((index & 4U) != 0 ? high : low).z};
}

Aabb Aabb::transformed(const Affine& transform) const {
  Vec3d half_size;
  for (int axis = 0; axis < 3; ++axis) {
    half_size = add_scaled(half_size, size()[axis] / 2, abs(transform.axes[axis]));
  }
  return {transform(center()) - half_size, transform(center()) + half_size};
}

bool Aabb::overlaps(const Aabb& other) const {
  return min_component(min(high, other.high) - max(low, other.low)) >= 0;
}

}  // namespace shoal::core
