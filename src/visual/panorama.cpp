#include "visual/panorama.hpp"

#include <cmath>
#include <numbers>

namespace shoal::visual {

void Panorama::rotate(double degrees) {
  const double turns = degrees / 360;
  const double shift = width * (turns - std::floor(turns));
  const auto whole = static_cast<std::size_t>(shift);
  const double fraction = shift - std::floor(shift);
  for (auto row = radiance.begin(); row != radiance.end(); row += width) {
    const std::vector<Vec3> before(row, row + width);
    for (std::size_t x = 0; x < before.size(); ++x) {
      const auto at = [&](std::size_t k) { return to_vec3d(before[(x + whole + k) % width]); };
      row[x] = to_vec3(at(0) + fraction * (at(1) - at(0)));
    }
  }
}

Vec3d Panorama::direction(double u, double v) {
  const double longitude = 2 * std::numbers::pi * (u - 0.5);
  const double from_top = std::numbers::pi * v;
  return {std::sin(from_top) * std::sin(longitude), std::cos(from_top),
          -std::sin(from_top) * std::cos(longitude)};
}

}  // namespace shoal::visual
