#pragma once

#include "core/base/image.hpp"
#include "core/base/thread_pool.hpp"
#include "layers.hpp"

namespace shoal::render {

/// Spreads the highlights over five widths, from about a hundredth of the image's height upward.
void apply_bloom(double strength, Image& picture, const ThreadPool& workers);

/// An S-curve on the sRGB values, which keeps black, middle gray and white. `strength` is from -1
/// to 1.
void apply_contrast(double strength, Image& picture, const ThreadPool& workers);

}  // namespace shoal::render
