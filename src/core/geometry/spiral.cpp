#include "core/geometry/spiral.hpp"

#include <cmath>
#include <numbers>

#include "core/base/math/portable_math.hpp"

namespace shoal::core {
namespace {

Vec3d around_z(double turns, double radius, double z) {
  return {radius * portable::cos_turns(turns), radius * portable::sin_turns(turns), z};
}

Vec3d on_sphere(double turns, double z) {
  return around_z(turns, std::sqrt(scalar::max(0, 1 - z * z)), z);
}

}  // namespace

Vec3d spiral_point(std::int64_t k, std::int64_t n, int dimensions, SpiralParams params) {
  const double turns = static_cast<double>(k) * params.turn;
  const double fraction = (static_cast<double>(k) + 0.5) / static_cast<double>(n);
  const double exponent = 2 * (dimensions == 2 ? params.power : std::abs(params.power));
  const double area = exponent == 1 ? fraction : portable::exp(exponent * portable::log(fraction));
  if (dimensions == 2) return around_z(turns, std::sqrt(area), 0);
  const Vec3d point = on_sphere(turns, params.power < 0 ? 2 * area - 1 : 1 - 2 * area);
  return {point.x, point.z, point.y};
}

std::vector<Vec3d> spiral_directions(int count, double view_angle, int dimensions) {
  const double max_turns = view_angle / 720;
  std::vector<Vec3d> directions;
  for (int k = 1; k <= count; ++k) {
    if (dimensions == 3) {
      directions.push_back(
          on_sphere(k * std::numbers::phi, 1 - (1 - portable::cos_turns(max_turns)) * k / count));
    } else {
      const double turns =
          (k % 2 == 1 ? max_turns : -max_turns) * std::ceil(k / 2.0) / std::ceil(count / 2.0);
      directions.emplace_back(portable::sin_turns(turns), 0, portable::cos_turns(turns));
    }
  }
  return directions;
}

}  // namespace shoal::core
