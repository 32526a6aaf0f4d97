#include "core/base/math/random.hpp"

#include <xxhash.h>

namespace shoal::core {

RandomKey::RandomKey(std::uint64_t seed, std::string_view purpose) {
  const std::uint64_t hash = XXH3_64bits_withSeed(purpose.data(), purpose.size(), seed);
  first = static_cast<std::uint32_t>(hash);
  second = static_cast<std::uint32_t>(hash >> 32);
}

double Random::uniform() {
  scalar::Threefry generator;
  const auto pair = generator.random_bits({key_.first, key_.second}, id_, draws_++);
  const std::uint64_t word = (std::uint64_t{pair.first} << 32) | pair.second;
  return static_cast<double>(word >> 11) * 0x1p-53;
}

Vec3d Random::in_cube(int dimensions) {
  Vec3d point;
  for (int axis = 0; axis < dimensions; ++axis) point[axis] = 2 * uniform() - 1;
  return point;
}

Vec3d Random::in_ball(int dimensions) {
  while (true) {
    const Vec3d point = in_cube(dimensions);
    const double squared = dot(point, point);
    if (squared > 0 && squared < 1) return point;
  }
}

Vec3d Random::direction(int dimensions) {
  const Vec3d point = in_ball(dimensions);
  return (1 / length(point)) * point;
}

}  // namespace shoal::core
