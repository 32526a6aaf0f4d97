#pragma once

#include <vector>

#include "core/geometry/layout.hpp"

namespace shoal::core {

/// The light from all round, by longitude and latitude. The top row is straight up. The middle of
/// the picture lies towards -z, and a quarter of its width to the right of that is +x.
struct Panorama {
  static constexpr int kWidest = 8192;

  int width = 0;
  int height = 0;
  std::vector<Vec3> light;  ///< finite, and not negative
  bool is_hdr = false;      ///< else it was made for a screen, and is shown as it is

  /// The unit vector to a place in the picture, which runs from 0 to 1 each way.
  static Point direction(double u, double v);
};

}  // namespace shoal::core
