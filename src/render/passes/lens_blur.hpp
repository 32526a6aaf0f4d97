#pragma once

#include <cstdint>
#include <span>

#include "core/base/image.hpp"
#include "core/base/thread_pool.hpp"
#include "layers.hpp"

namespace shoal::render {

/// What a layer has drawn, as read back from the device.
struct LayerPixels {
  std::span<const std::uint8_t> color;  ///< sRGB, with premultiplied alpha
  /// Four halves for each pixel: what `blur_of` gives in common.glsl, premultiplied too.
  std::span<const std::uint8_t> blur;
};

struct LensBlurConfig {
  /// A pixel's defocus has a radius of `defocus` times (`inverse_focus` less its inverse depth).
  float defocus;
  float inverse_focus;
  bool is_opaque;
  bool has_occluders;  ///< whether the base layer has any geometry
};

/// Motion blur and depth of field. It spreads each pixel of `picture`, which holds the base layer,
/// and of `agents`, which is twice as wide and as high, over a capsule: its path, widened by its
/// defocus. Then it composites the agents over the base, whose true colors therefore show through a
/// streak.
void composite_with_lens_blur(std::span<const std::uint8_t> base_blur, LayerPixels agents,
                              const LensBlurConfig& config, Image& picture,
                              const ThreadPool& workers);

}  // namespace shoal::render
