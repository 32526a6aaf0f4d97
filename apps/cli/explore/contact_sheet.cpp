#include "cli/explore/contact_sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

namespace shoal::cli {
namespace {

constexpr int kGap = 6;
constexpr std::uint8_t kBackgroundGray = 58;

/// A 3x5 bitmap font for 0 to 9. Each octal digit is one row.
constexpr std::array<unsigned, 10> kDigitGlyphs = {075557, 026227, 071747, 071717, 055711,
                                                   074717, 074757, 071111, 075757, 075717};
constexpr int kDotSize = 4;

std::uint8_t* pixel(Image& image, int x, int y) {
  return &image.rgba[4 * (static_cast<std::size_t>(y) * image.width + x)];
}

void fill_rect(Image& image, int left, int top, ImageSize size, std::uint8_t gray) {
  for (int y = top; y < std::min(top + size.height, image.height); ++y) {
    for (int x = left; x < std::min(left + size.width, image.width); ++x) {
      std::ranges::copy(std::array<std::uint8_t, 4>{gray, gray, gray, 255}, pixel(image, x, y));
    }
  }
}

void draw_number(Image& image, int left, int top, const std::string& digits) {
  fill_rect(image, left, top, {kDotSize * (4 * static_cast<int>(digits.size()) + 1), 7 * kDotSize},
            kBackgroundGray);
  for (const char digit : digits) {
    for (int dot = 0; dot < 15; ++dot) {
      if ((kDigitGlyphs[digit - '0'] >> (14 - dot) & 1U) == 0) continue;
      fill_rect(image, left + kDotSize * (1 + dot % 3), top + kDotSize * (1 + dot / 3),
                {kDotSize, kDotSize}, 255);
    }
    left += 4 * kDotSize;
  }
}

}  // namespace

Image contact_sheet(std::span<const Image> images) {
  const auto count = static_cast<int>(images.size());
  const auto columns = static_cast<int>(std::lround(std::sqrt(count)));
  const int rows = (count + columns - 1) / columns;
  const int cell_width = images[0].width + kGap;
  const int cell_height = images[0].height + kGap;
  Image sheet{columns * cell_width + kGap, rows * cell_height + kGap};
  sheet.rgba.resize(std::size_t{4} * sheet.width * sheet.height);
  fill_rect(sheet, 0, 0, {sheet.width, sheet.height}, kBackgroundGray);

  for (int k = 0; k < count; ++k) {
    const Image& image = images[k];
    const int left = kGap + k % columns * cell_width;
    const int top = kGap + k / columns * cell_height;
    const std::size_t row = std::size_t{4} * image.width;
    for (int y = 0; y < image.height; ++y)
      std::copy_n(&image.rgba[y * row], row, pixel(sheet, left, top + y));
    draw_number(sheet, left, top, fmt::format("{:02}", k + 1));
  }
  return sheet;
}

}  // namespace shoal::cli
