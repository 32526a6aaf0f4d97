#pragma once

#include "core/base/math/random.hpp"

namespace shoal::core {

/// Gradient noise (Perlin 2002) with features about 1 apart. It lies roughly within -1 to 1.
double noise(RandomKey key, const Point& at);

/// A sum of octaves, each twice as fine and half as strong as the last. The first has weight 1.
double fractal_noise(RandomKey key, const Point& at, int octaves);

}  // namespace shoal::core
