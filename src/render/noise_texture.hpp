#pragma once

#include <cstdint>
#include <span>

#include "base/parallel.hpp"

namespace shoal::core::render {

/// Fills a square of `NOISE_SIDE` that tiles. Its channels are billows, the web of caustics, and
/// the slope of a rough surface along its two axes.
void make_noise_texture(std::span<std::uint8_t> rgba, const Workers& workers);

}  // namespace shoal::core::render
