#pragma once

#include <cstdint>
#include <vector>

namespace shoal::core {

struct ImageSize {
  int width = 1280;
  int height = 720;
};

/// 8-bit RGBA pixels, top row first. The color is sRGB, and not premultiplied.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgba;
};

}  // namespace shoal::core
