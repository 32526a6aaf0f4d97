#pragma once

#include <cstdint>
#include <string_view>

#include "core/base/math/scalar.hpp"

namespace shoal::core {

namespace scalar {
struct Threefry {
#include "core/base/math/random.inl"
};
}  // namespace scalar

/// Identifies an independent random stream, derived from a seed and a purpose string.
struct RandomKey {
  RandomKey() = default;
  RandomKey(std::uint64_t seed, std::string_view purpose);

  std::uint32_t first = 0;
  std::uint32_t second = 0;
};

/// One agent's random stream, for setup code. It is independent of every other agent's.
class Random {
 public:
  Random(RandomKey key, std::uint32_t id) : key_(key), id_(id) {}

  /// Uniform in [0, 1).
  double uniform();
  /// Uniform in [-1, 1) along each of the first `dimensions` axes.
  Vec3d in_cube(int dimensions);
  /// Uniform in the unit disc or ball, and never its center.
  Vec3d in_ball(int dimensions);
  /// Uniform on the unit circle or sphere.
  Vec3d direction(int dimensions);

 private:
  RandomKey key_;
  std::uint32_t id_;
  std::uint32_t draws_ = 0;
};

}  // namespace shoal::core
