#include "cli/explore/contact_sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

namespace shoal::core {
namespace {

constexpr int kGap = 6;
constexpr std::uint8_t kPaper = 58;

/// A 3x5 bitmap font for 0 to 9. Each octal digit is one row.
constexpr std::array<unsigned, 10> kDigits = {075557, 026227, 071747, 071717, 055711,
                                              074717, 074757, 071111, 075757, 075717};
constexpr int kDot = 4;

std::uint8_t* pixel(Image& image, int x, int y) {
  return &image.rgba[4 * (static_cast<std::size_t>(y) * image.width + x)];
}

void fill(Image& image, int left, int top, ImageSize size, std::uint8_t gray) {
  for (int y = top; y < std::min(top + size.height, image.height); ++y) {
    for (int x = left; x < std::min(left + size.width, image.width); ++x) {
      std::ranges::copy(std::array<std::uint8_t, 4>{gray, gray, gray, 255}, pixel(image, x, y));
    }
  }
}

void label(Image& image, int left, int top, const std::string& digits) {
  fill(image, left, top, {kDot * (4 * static_cast<int>(digits.size()) + 1), 7 * kDot}, kPaper);
  for (const char digit : digits) {
    for (int dot = 0; dot < 15; ++dot) {
      if ((kDigits[digit - '0'] >> (14 - dot) & 1U) == 0) continue;
      fill(image, left + kDot * (1 + dot % 3), top + kDot * (1 + dot / 3), {kDot, kDot}, 255);
    }
    left += 4 * kDot;
  }
}

}  // namespace

Image contact_sheet(std::span<const Image> pictures) {
  const auto count = static_cast<int>(pictures.size());
  const auto columns = static_cast<int>(std::lround(std::sqrt(count)));
  const int rows = (count + columns - 1) / columns;
  const int across = pictures[0].width + kGap;
  const int down = pictures[0].height + kGap;
  Image sheet{columns * across + kGap, rows * down + kGap};
  sheet.rgba.resize(std::size_t{4} * sheet.width * sheet.height);
  fill(sheet, 0, 0, {sheet.width, sheet.height}, kPaper);

  for (int k = 0; k < count; ++k) {
    const Image& picture = pictures[k];
    const int left = kGap + k % columns * across;
    const int top = kGap + k / columns * down;
    const std::size_t row = std::size_t{4} * picture.width;
    for (int y = 0; y < picture.height; ++y)
      std::copy_n(&picture.rgba[y * row], row, pixel(sheet, left, top + y));
    label(sheet, left, top, fmt::format("{:02}", k + 1));
  }
  return sheet;
}

}  // namespace shoal::core
