#pragma once

#include <vector>

#include "core/geometry/collision_types.hpp"
#include "layers.hpp"

namespace shoal::visual {

/// An equirectangular environment map. The top row is straight up. The center of the image is
/// towards -z, and +x is a quarter of the width to its right.
struct Panorama {
  static constexpr int kMaxWidth = 8192;

  int width = 0;
  int height = 0;
  std::vector<Vec3> radiance;  ///< linear RGB, finite and not negative
  bool is_hdr = false;         ///< if false, it is shown without tone mapping

  /// Counterclockwise, as seen from above.
  void rotate(double degrees);

  /// The unit vector for texture coordinates in [0, 1].
  static Vec3d direction(double u, double v);
};

}  // namespace shoal::visual
