#pragma once

#include <cstdint>
#include <span>

#include "core/base/parallel.hpp"

namespace shoal::core::render {

/// These fill a square of `NOISE_SIDE` that tiles. The last two channels are the slope of the first
/// along its two axes. Here the first is billows, and the second the web of caustics.
void make_noise_texture(std::span<std::uint8_t> rgba, const Workers& workers);
/// Here the first is the height of knobbly rock, and the second a random number for each knob.
void make_rock_texture(std::span<std::uint8_t> rgba, const Workers& workers);

}  // namespace shoal::core::render
