#pragma once

namespace shoal {

/// A position in meters or a velocity in meters per second. `z` is 0 in a 2D world.
struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;

  friend bool operator==(const Vec3&, const Vec3&) = default;
};

}  // namespace shoal
