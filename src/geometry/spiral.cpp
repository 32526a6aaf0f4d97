#include "geometry/spiral.hpp"

#include <cmath>
#include <numbers>

#include "base/math.hpp"

namespace shoal::core {
namespace {

/// The point at this `radius` from the z axis, `k` golden turns round it.
Point round_z(std::int64_t k, double radius, double z) {
  const double turns = static_cast<double>(k) * std::numbers::phi;
  return {radius * portable::cos_turns(turns), radius * portable::sin_turns(turns), z};
}

Point on_sphere(std::int64_t k, double z) {
  return round_z(k, std::sqrt(scalar::max(0, 1 - z * z)), z);
}

}  // namespace

Point spiral_point(std::int64_t k, std::int64_t n, int dimensions) {
  const double share = (static_cast<double>(k) + 0.5) / static_cast<double>(n);
  if (dimensions == 2) return round_z(k, std::sqrt(share), 0);
  const Point point = on_sphere(k, 1 - 2 * share);
  return {point.x, point.z, point.y};
}

std::vector<Point> spiral_directions(int count, double view_angle, int dimensions) {
  const double widest = view_angle / 720;
  std::vector<Point> directions;
  for (int k = 1; k <= count; ++k) {
    if (dimensions == 3) {
      directions.push_back(on_sphere(k, 1 - (1 - portable::cos_turns(widest)) * k / count));
    } else {
      const double turns =
          (k % 2 == 1 ? widest : -widest) * std::ceil(k / 2.0) / std::ceil(count / 2.0);
      directions.emplace_back(portable::sin_turns(turns), 0, portable::cos_turns(turns));
    }
  }
  return directions;
}

}  // namespace shoal::core
