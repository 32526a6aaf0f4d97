#include "visual/panorama.hpp"

#include <cmath>
#include <numbers>

namespace shoal::visual {

Vec3d Panorama::direction(double u, double v) {
  const double longitude = 2 * std::numbers::pi * (u - 0.5);
  const double from_top = std::numbers::pi * v;
  return {std::sin(from_top) * std::sin(longitude), std::cos(from_top),
          -std::sin(from_top) * std::cos(longitude)};
}

}  // namespace shoal::visual
