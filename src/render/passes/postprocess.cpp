#include "render/passes/postprocess.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "render/passes/srgb_tables.hpp"

namespace shoal::render {
namespace {

constexpr std::size_t kRowGrain = 16;

/// Finds edges by luma, and the blend weight of each pixel along them.
class EdgeFinder {
 public:
  EdgeFinder(std::span<const std::uint8_t> rgba, ImageSize size, const ThreadPool& workers)
      : size_(size), lumas_(rgba.size() / 4) {
    workers.for_ranges(lumas_.size(), 16 * kLightGrain, [&](IndexRange span) {
      std::uint8_t* lumas = lumas_.data();
      for (std::size_t k = span.begin; k < span.end; ++k) {
        std::uint32_t pixel = 0;
        std::memcpy(&pixel, &rgba[4 * k], sizeof pixel);
        // Approximate luma. Transparent pixels get a value above that of any color.
        const std::uint32_t sum = (pixel & 255U) + 2 * (pixel >> 8U & 255U) + (pixel >> 16U & 255U);
        lumas[k] = (pixel >> 24U) == 0 ? 255 : sum / 5;
      }
    });
  }

  /// Marks the pixels of a row that differ from a neighbor, except the first and the last.
  void mark_row(std::size_t y, std::uint8_t* __restrict marks) const {
    const std::ptrdiff_t width = size_.width;
    const std::uint8_t* row = &lumas_[y * width];
    for (std::ptrdiff_t x = 1; x + 1 < width; ++x) {
      const auto step = [&](std::ptrdiff_t to) -> std::uint8_t {
        return std::max(row[x], row[x + to]) - std::min(row[x], row[x + to]);
      };
      marks[x] =
          std::max(std::max(step(-1), step(1)), std::max(step(-width), step(width))) > kMinContrast
              ? 1
              : 0;
    }
  }

  /// Returns the offset to the neighbor across the edge, and its blend weight.
  [[nodiscard]] std::pair<std::ptrdiff_t, float> blend_at(int x, int y) const {
    const std::uint8_t* here = &lumas_[static_cast<std::size_t>(y) * size_.width + x];
    const auto curvature = [&](int across, int along) {
      const auto at = [&](int k) {
        return std::abs(here[k - across] - 2 * here[k] + here[k + across]);
      };
      return at(-along) + 2 * at(0) + at(along);
    };
    const bool is_horizontal = curvature(size_.width, 1) >= curvature(1, size_.width);
    const int along = is_horizontal ? 1 : size_.width;
    int across = is_horizontal ? size_.width : 1;
    if (std::abs(here[-across] - *here) > std::abs(here[across] - *here)) across = -across;

    // The edge continues for as long as the sum of the lumas on its two sides stays the same.
    const int step = here[across] - *here;
    const auto change = [&](int k) { return here[k] + here[k + across] - *here - here[across]; };
    const auto run = [&](int stride, int limit) {
      int length = 1;
      while (length < std::min(limit, kMaxEdgeLength) &&
             2 * std::abs(change(stride * length)) < std::abs(step))
        ++length;
      return length;
    };
    const int position = is_horizontal ? x : y;
    const int back = run(-along, position);
    const int ahead = run(along, (is_horizontal ? size_.width : size_.height) - 1 - position);
    // The reconstructed line cuts this pixel only if the far side takes over at the nearer end.
    const int end = change(back < ahead ? -back * along : ahead * along);
    if (end * step <= 0 || 2 * std::abs(end) < std::abs(step)) return {0, 0};
    const auto length = static_cast<float>(back + ahead - 1);
    return {across, std::max(0.5F - (static_cast<float>(std::min(back, ahead)) - 0.5F) / length,
                             0.15F / length)};
  }

 private:
  static constexpr int kMinContrast = 12;
  static constexpr int kMaxEdgeLength = 24;

  ImageSize size_;
  std::vector<std::uint8_t> lumas_;
};

}  // namespace

void apply_mlaa(std::span<const std::uint8_t> aliased, Image& picture, const ThreadPool& workers) {
  const EdgeFinder edges(aliased, {picture.width, picture.height}, workers);
  const SrgbTables& linear = srgb_tables();
  workers.for_each(std::max(picture.height - 2, 0), kRowGrain, [&](std::size_t row) {
    const int y = static_cast<int>(row) + 1;
    std::vector<std::uint8_t> marks(picture.width);
    edges.mark_row(y, marks.data());
    for (auto mark = marks.begin(); (mark = std::find(mark, marks.end(), 1)) != marks.end();
         ++mark) {
      const auto x = static_cast<int>(mark - marks.begin());
      const std::size_t k = (row + 1) * picture.width + x;
      const auto [across, weight] = edges.blend_at(x, y);
      if (weight == 0) continue;
      const std::uint8_t* pixel = &aliased[4 * k];
      linear.write((1 - weight) * linear.read(pixel) + weight * linear.read(pixel + 4 * across),
                   &picture.rgba[4 * k]);
    }
  });
}

void composite_supersampled(std::span<const std::uint8_t> supersampled, Image& picture,
                            const ThreadPool& workers) {
  const SrgbTables& linear = srgb_tables();
  const std::size_t width = picture.width;
  workers.for_each(picture.height, kRowGrain, [&](std::size_t y) {
    const std::uint8_t* upper = &supersampled[16 * y * width];
    for (std::size_t x = 0; x < width; ++x, upper += 8) {
      if (is_quad_empty(upper, 8 * width)) continue;
      const vec4 over = read_quad(linear, upper, 8 * width);
      std::uint8_t* pixel = &picture.rgba[4 * (y * width + x)];
      linear.write(over + std::max(1 - over.a, 0.0F) * linear.read(pixel), pixel);
    }
  });
}

void unpremultiply(Image& picture, const ThreadPool& workers) {
  const SrgbTables& linear = srgb_tables();
  workers.for_each(picture.rgba.size() / 4, kLightGrain, [&](std::size_t k) {
    const vec4 pixel = linear.read(&picture.rgba[4 * k]);
    const float alpha = std::max({pixel.r, pixel.g, pixel.b, pixel.a});
    if (alpha > 0 && pixel.a < 1) linear.write({vec3(pixel) / alpha, alpha}, &picture.rgba[4 * k]);
  });
}

}  // namespace shoal::render
