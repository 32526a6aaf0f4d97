#include "io/assets/images/texture_set.hpp"

#include <algorithm>
#include <bit>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "io/assets/images/image_file.hpp"
#include "platform/input_file.hpp"

namespace shoal::io {
namespace {

constexpr int kMaxSide = 1024;
constexpr int kHalfAlpha = 128;
/// The number of image array layers that Vulkan guarantees.
constexpr std::size_t kMaxTextures = 256;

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

int TextureSet::add(const std::string& name, double cutoff,
                    const std::function<std::string()>& read) {
  const auto [entry, is_new] = indices_.try_emplace({name, cutoff}, -1);
  if (!is_new) return entry->second;
  if (images_.size() == kMaxTextures) {
    refuse(model_, "has more than {} textures; bake them into fewer", kMaxTextures);
  }
  const std::string label = fmt::format("{}: texture {}", model_, name);
  const std::string bytes = read();
  if (bytes.starts_with("\xABKTX 20")) {
    refuse(label, "is KTX2, which Shoal does not read; export the model with PNG, JPEG or WebP");
  }
  try {
    Image image = ImageFile(bytes, label).decode();
    remap_alpha(image, cutoff);
    const bool is_large = std::max(image.width, image.height) > kMaxSide;
    images_.push_back(is_large ? resized(std::move(image), kMaxSide, kMaxSide) : std::move(image));
    entry->second = static_cast<int>(images_.size()) - 1;
  } catch (const UndecodableImage& error) {
    warnings_.insert(fmt::format("{}. It is left out", error.what()));
  }
  return entry->second;
}

int TextureSet::add_file(const std::string& reference, double cutoff) {
  const std::filesystem::path path = find_referenced_file(model_, reference);
  if (is_file(path)) {
    return add(path.string(), cutoff,
               [&] { return platform::read_bytes(path, kMaxImageFileBytes); });
  }
  warnings_.insert(missing_file_warning(model_, "texture", path));
  return -1;
}

std::vector<Image> TextureSet::finish() && {
  int side = 1;
  for (const Image& image : images_) side = std::max({side, image.width, image.height});
  side = static_cast<int>(std::bit_ceil<unsigned>(side));
  require_memory(4.0 * side * side * images_.size(), model_, "its textures",
                 "bake them into fewer");
  for (Image& image : images_) {
    image = resized(std::move(image), side, side);
    bleed_colors(image);
  }
  return std::move(images_);
}

}  // namespace shoal::io
