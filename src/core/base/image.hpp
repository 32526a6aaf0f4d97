#pragma once

#include <cstdint>
#include <vector>

namespace shoal::core {

struct ImageSize {
  int width = 1280;
  int height = 720;
};

/// Rows from the top, of red, green, blue and alpha. The color is sRGB, and not premultiplied.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgba;
};

}  // namespace shoal::core
