#pragma once

#include <cstdint>
#include <span>

#include "core/base/image.hpp"
#include "core/base/parallel.hpp"

/// The last steps of a picture, on the processor. They skip the pixels that need nothing, which the
/// shaders of a software driver cannot. Until the last, color is premultiplied by alpha.
namespace shoal::core::render {

/// Finds the steps along each edge, and blends the pixels beside them as far as a straight line
/// would cover them (Reshetov 2009). `picture` starts as a copy of `rough`.
void smooth_edges(std::span<const std::uint8_t> rough, Image& picture, const Workers& workers);

/// `fine` has twice as many pixels each way.
void lay_over(std::span<const std::uint8_t> fine, Image& picture, const Workers& workers);

/// A halo has light and no cover. It gets the least alpha that can carry its light.
void divide_by_alpha(Image& picture, const Workers& workers);

}  // namespace shoal::core::render
