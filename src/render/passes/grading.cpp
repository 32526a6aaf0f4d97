#include "render/passes/grading.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <vector>

#include "render/passes/srgb_tables.hpp"

namespace shoal::render {
namespace {

constexpr int kBloomLevels = 5;
constexpr std::size_t kRowsPerTask = 16;

/// A small image of linear light.
struct LightImage {
  LightImage(int columns, int rows)
      : width(std::max(columns, 1)),
        height(std::max(rows, 1)),
        pixels(static_cast<std::size_t>(width) * height) {}

  vec4& at(int x, int y) { return pixels[static_cast<std::size_t>(y) * width + x]; }
  [[nodiscard]] const vec4& clamped(int x, int y) const {
    return pixels[static_cast<std::size_t>(std::clamp(y, 0, height - 1)) * width +
                  std::clamp(x, 0, width - 1)];
  }

  /// Interpolates row `y` of an image with `row.size()` by `rows` pixels.
  void enlarge_row(int y, int rows, std::span<vec4> row) const {
    const float v =
        (static_cast<float>(y) + 0.5F) * static_cast<float>(height) / static_cast<float>(rows) +
        0.5F;
    std::vector<vec4> line;
    line.reserve(width + 2);
    for (int x = -1; x <= width; ++x)
      line.push_back(
          mix(clamped(x, static_cast<int>(v) - 1), clamped(x, static_cast<int>(v)), glm::fract(v)));
    const float step = static_cast<float>(width) / static_cast<float>(row.size());
    for (int x = 0; x < std::ssize(row); ++x) {
      const float u = (static_cast<float>(x) + 0.5F) * step + 0.5F;
      const int left = static_cast<int>(u);
      row[x] = mix(line[left], line[left + 1], u - static_cast<float>(left));
    }
  }

  int width;
  int height;
  std::vector<vec4> pixels;
};

/// Tone mapping has squeezed the brightest light, so that counts for far more than it shows.
LightImage highlights_of(const Image& picture, const ThreadPool& workers) {
  const SrgbTables& linear = srgb_tables();
  const int cell = std::max(picture.height / 180, 1);
  LightImage light((picture.width + cell - 1) / cell, (picture.height + cell - 1) / cell);
  workers.for_each(light.height, kRowsPerTask, [&](std::size_t row) {
    const int top = static_cast<int>(row) * cell;
    for (int y = top; y < std::min(top + cell, picture.height); ++y) {
      for (int x = 0; x < picture.width; ++x) {
        const vec3 color(
            linear.read(&picture.rgba[4 * (static_cast<std::size_t>(y) * picture.width + x)]));
        const float excess = 2 * dot(color, vec3(0.3F, 0.55F, 0.15F)) - 1;
        if (excess > 0)
          light.at(x / cell, static_cast<int>(row)) +=
              vec4(color * (1.5F * excess * excess / static_cast<float>(cell * cell)), 0);
      }
    }
  });
  return light;
}

LightImage halved(const LightImage& source) {
  constexpr std::array kTent = {0.125F, 0.375F, 0.375F, 0.125F};
  LightImage half((source.width + 1) / 2, (source.height + 1) / 2);
  for (int y = 0; y < half.height; ++y) {
    for (int x = 0; x < half.width; ++x) {
      for (int k = 0; k < 16; ++k)
        half.at(x, y) +=
            kTent[k % 4] * kTent[k / 4] * source.clamped(2 * x - 1 + k % 4, 2 * y - 1 + k / 4);
    }
  }
  return half;
}

}  // namespace

void apply_bloom(double strength, Image& picture, const ThreadPool& workers) {
  std::vector<LightImage> levels = {halved(highlights_of(picture, workers))};
  while (levels.size() < kBloomLevels) levels.push_back(halved(levels.back()));
  for (; levels.size() > 1; levels.pop_back()) {
    LightImage& finer = levels[levels.size() - 2];
    std::vector<vec4> row(finer.width);
    for (int y = 0; y < finer.height; ++y) {
      levels.back().enlarge_row(y, finer.height, row);
      for (int x = 0; x < finer.width; ++x) finer.at(x, y) = mix(finer.at(x, y), row[x], 0.6F);
    }
  }

  const SrgbTables& linear = srgb_tables();
  workers.for_each(picture.height, kRowsPerTask, [&](std::size_t y) {
    std::vector<vec4> glow(picture.width);
    levels[0].enlarge_row(static_cast<int>(y), picture.height, glow);
    for (std::size_t x = 0; x < glow.size(); ++x) {
      if (glow[x].r + glow[x].g + glow[x].b < 1e-3F) continue;
      std::uint8_t* pixel = &picture.rgba[4 * (y * picture.width + x)];
      const vec4 color = linear.read(pixel);
      linear.write(color + static_cast<float>(strength) * glow[x] * (1.0F - color), pixel);
    }
  });
}

void apply_contrast(double strength, Image& picture, const ThreadPool& workers) {
  std::array<std::uint8_t, 256> curve{};
  for (std::size_t k = 0; k < curve.size(); ++k) {
    const double x = static_cast<double>(k) / 255;
    curve[k] = std::lround(255 * (x + strength * x * (1 - x) * (2 * x - 1)));
  }
  workers.for_ranges(picture.rgba.size() / 4, 16 * kLightGrain, [&](IndexRange span) {
    std::uint8_t* const end = picture.rgba.data() + 4 * span.end;
    for (std::uint8_t* pixel = &picture.rgba[4 * span.begin]; pixel != end; pixel += 4) {
      for (int c = 0; c < 3; ++c) pixel[c] = curve[pixel[c]];
    }
  });
}

}  // namespace shoal::render
