#pragma once

namespace shoal {

/// A rotation as a unit quaternion, with the real part last. The default is the identity.
struct Quat {
  float x = 0;
  float y = 0;
  float z = 0;
  float w = 1;

  friend bool operator==(const Quat&, const Quat&) = default;
};

}  // namespace shoal
