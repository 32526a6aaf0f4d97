#include "core/geometry/spiral.hpp"

#include <cmath>
#include <numbers>

#include "core/base/math/math.hpp"

namespace shoal::core {
namespace {

Point round_z(double turns, double radius, double z) {
  return {radius * portable::cos_turns(turns), radius * portable::sin_turns(turns), z};
}

Point on_sphere(double turns, double z) {
  return round_z(turns, std::sqrt(scalar::max(0, 1 - z * z)), z);
}

}  // namespace

Point spiral_point(std::int64_t k, std::int64_t n, int dimensions, Winding winding) {
  const double turns = static_cast<double>(k) * winding.turn;
  const double share = (static_cast<double>(k) + 0.5) / static_cast<double>(n);
  const double exponent = 2 * (dimensions == 2 ? winding.power : std::abs(winding.power));
  const double area = exponent == 1 ? share : portable::exp(exponent * portable::log(share));
  if (dimensions == 2) return round_z(turns, std::sqrt(area), 0);
  const Point point = on_sphere(turns, winding.power < 0 ? 2 * area - 1 : 1 - 2 * area);
  return {point.x, point.z, point.y};
}

std::vector<Point> spiral_directions(int count, double view_angle, int dimensions) {
  const double widest = view_angle / 720;
  std::vector<Point> directions;
  for (int k = 1; k <= count; ++k) {
    if (dimensions == 3) {
      directions.push_back(
          on_sphere(k * std::numbers::phi, 1 - (1 - portable::cos_turns(widest)) * k / count));
    } else {
      const double turns =
          (k % 2 == 1 ? widest : -widest) * std::ceil(k / 2.0) / std::ceil(count / 2.0);
      directions.emplace_back(portable::sin_turns(turns), 0, portable::cos_turns(turns));
    }
  }
  return directions;
}

}  // namespace shoal::core
