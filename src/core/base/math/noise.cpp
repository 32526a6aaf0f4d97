#include "core/base/math/noise.hpp"

#include <array>
#include <cmath>

namespace shoal::core {
namespace {

/// The dot product of a lattice corner's random gradient with the offset from that corner.
double corner_ramp(RandomKey key, const std::array<std::uint32_t, 3>& corner, const Vec3d& offset) {
  const std::uint32_t draw =
      scalar::Threefry()
          .random_bits({key.first, key.second + corner[2]}, corner[0], corner[1])
          .first;
  const auto slope = [&](unsigned shift) { return ((draw >> shift) & 1023U) / 511.5 - 1; };
  return 1.4 * dot(Vec3d(slope(0), slope(10), slope(20)), offset);
}

}  // namespace

double gradient_noise(RandomKey key, const Vec3d& position) {
  const Vec3d cell(std::floor(position.x), std::floor(position.y), std::floor(position.z));
  const Vec3d offset = position - cell;
  double sum = 0;
  for (unsigned k = 0; k < 8; ++k) {
    const Vec3d step(k & 1U, (k >> 1U) & 1U, k >> 2U);
    std::array<std::uint32_t, 3> corner{};
    double weight = 1;
    for (int axis = 0; axis < 3; ++axis) {
      corner[axis] = static_cast<std::uint32_t>(static_cast<std::int64_t>(cell[axis] + step[axis]));
      const double t = step[axis] == 0 ? 1 - offset[axis] : offset[axis];
      weight *= scalar::Algebra().quintic_ease(t);
    }
    sum += weight * corner_ramp(key, corner, offset - step);
  }
  return sum;
}

double fractal_noise(RandomKey key, const Vec3d& position, int octaves) {
  double sum = 0;
  double frequency = 1;
  for (int octave = 0; octave < octaves; ++octave, ++key.first, frequency *= 2) {
    // The noise is 0 at lattice corners, so each octave is shifted to keep those from lining up.
    sum += gradient_noise(key, frequency * position + Vec3d(0.37 * (octave + 1))) / frequency;
  }
  return sum;
}

}  // namespace shoal::core
