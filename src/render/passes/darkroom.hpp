#pragma once

#include <cstdint>
#include <span>

#include "core/base/image.hpp"
#include "core/base/parallel.hpp"

/// Post-processing on the CPU. These functions skip pixels that need no work, which a software
/// driver's shaders cannot. Color has premultiplied alpha until `unpremultiply`.
namespace shoal::core::render {

/// Morphological antialiasing (MLAA, Reshetov 2009). `picture` must start as a copy of `aliased`.
void smooth_edges(std::span<const std::uint8_t> rough, Image& picture, const Workers& workers);

/// Downsamples a layer of twice the width and height, and composites it over `picture`.
void lay_over(std::span<const std::uint8_t> fine, Image& picture, const Workers& workers);

/// Converts to straight alpha. A halo adds light but has no coverage, so it gets the smallest alpha
/// that can represent its color.
void divide_by_alpha(Image& picture, const Workers& workers);

}  // namespace shoal::core::render
