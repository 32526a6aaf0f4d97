// Procedural textures. Each is `NOISE_SIZE` texels square and tiles. Blue and alpha hold the
// slope of the red channel along the two axes.
#pragma once

#include <cstdint>
#include <span>

#include "core/base/thread_pool.hpp"
#include "layers.hpp"

namespace shoal::render {

/// Red is fractal noise, and green is a caustics pattern.
void make_noise_texture(std::span<std::uint8_t> rgba, const ThreadPool& workers);
/// Red is the height of cracked and pitted rock, and green is fractal noise for what grows on it.
void make_rock_texture(std::span<std::uint8_t> rgba, const ThreadPool& workers);

}  // namespace shoal::render
