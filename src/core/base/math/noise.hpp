#pragma once

#include "core/base/math/random.hpp"

namespace shoal::core {

/// Gradient noise (Perlin 2002) with features about 1 apart. It lies roughly within -1 to 1.
double gradient_noise(RandomKey key, const Vec3d& position);

/// Fractal Brownian motion: each octave has twice the frequency and half the amplitude of the last.
/// The first has amplitude 1.
double fractal_noise(RandomKey key, const Vec3d& position, int octaves);

}  // namespace shoal::core
