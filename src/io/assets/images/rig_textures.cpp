#include "io/assets/images/rig_textures.hpp"

#include <algorithm>
#include <bit>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "io/assets/images/image_file.hpp"

namespace shoal::io {
namespace {

constexpr int kMaxSide = 1024;
constexpr int kHalfAlpha = 128;

/// Remaps alpha piecewise linearly so that `cutoff` becomes 0.5, with 0 and 1 fixed.
void remap_alpha(Image& image, double cutoff) {
  const double edge = 255 * cutoff;
  for (std::size_t k = 3; k < image.rgba.size(); k += 4) {
    const double alpha = image.rgba[k];
    const double transparency = edge > 0 ? (255 - alpha) / std::max(255 - edge, 1.0) : 0;
    image.rgba[k] = static_cast<std::uint8_t>(
        alpha < edge ? kHalfAlpha * alpha / edge : 255 - (255 - kHalfAlpha) * transparency);
  }
}

/// Edge padding: a breadth-first fill gives each discarded texel the color of the nearest opaque
/// one. Texture filtering samples discarded texels, and would otherwise show a fringe.
void bleed_colors(Image& image) {
  const int side = image.width;
  std::vector<bool> is_filled(image.rgba.size() / 4);
  std::vector<int> queue;
  for (int texel = 0; texel < side * side; ++texel) {
    is_filled[texel] = image.rgba[4 * texel + 3] >= kHalfAlpha;
    if (is_filled[texel]) queue.push_back(texel);
  }
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const int from = queue[next];
    for (const auto& [dx, dy] : {std::pair{1, 0}, {side - 1, 0}, {0, 1}, {0, side - 1}}) {
      const int to = (from / side + dy) % side * side + (from + dx) % side;
      if (is_filled[to]) continue;
      is_filled[to] = true;
      std::copy_n(&image.rgba[4 * from], 3, &image.rgba[4 * to]);
      queue.push_back(to);
    }
  }
}

}  // namespace

std::vector<Image> decode_textures(const visual::Rig& rig) {
  std::vector<ImageFile> files;
  int side = 1;
  for (const visual::Rig::Texture& texture : rig.textures) {
    const ImageFile& file =
        files.emplace_back(texture.bytes, rig.file + ": texture " + texture.name);
    side = std::max({side, file.width(), file.height()});
  }
  side = std::min<int>(kMaxSide, std::bit_ceil<unsigned>(side));
  require_memory(4.0 * side * side * files.size(), rig.file, "its textures",
                 "bake them into fewer");

  std::vector<Image> images;
  for (std::size_t k = 0; k < files.size(); ++k) {
    Image image = files[k].decode();
    remap_alpha(image, rig.textures[k].alpha_cutoff);
    bleed_colors(images.emplace_back(resized(std::move(image), side, side)));
  }
  return images;
}

}  // namespace shoal::io
