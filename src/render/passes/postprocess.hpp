#pragma once

#include <cstdint>
#include <span>

#include "core/base/image.hpp"
#include "core/base/thread_pool.hpp"
#include "layers.hpp"

/// Post-processing on the CPU. These functions skip pixels that need no work, which a software
/// driver's shaders cannot. Color has premultiplied alpha until `unpremultiply`.
namespace shoal::render {

/// Morphological antialiasing (MLAA, Reshetov 2009). `picture` must start as a copy of `aliased`.
void apply_mlaa(std::span<const std::uint8_t> aliased, Image& picture, const ThreadPool& workers);

/// Downsamples a layer of twice the width and height, and composites it over `picture`.
void composite_supersampled(std::span<const std::uint8_t> supersampled, Image& picture,
                            const ThreadPool& workers);

/// Converts to straight alpha. A halo adds light but has no coverage, so it gets the smallest alpha
/// that can represent its color.
void unpremultiply(Image& picture, const ThreadPool& workers);

}  // namespace shoal::render
