// Ward, "Real Pixels", Graphics Gems II: three mantissas of a byte each share one exponent.
#include "io/assets/images/radiance_file.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"

namespace shoal::io {
namespace {

/// Far brighter than any sun, yet low enough that sums over the whole sky fit in a float.
constexpr int kMaxExponent = 64;

Vec3 decode_rgbe(std::span<const std::uint8_t> rgbe) {
  const float unit =
      rgbe[3] == 0 ? 0 : std::ldexp(1.0F / 256, std::min(rgbe[3] - 128, kMaxExponent));
  return {unit * rgbe[0], unit * rgbe[1], unit * rgbe[2]};
}

}  // namespace

RadianceFile::RadianceFile(std::string_view bytes, std::string name)
    : rest_(bytes), name_(std::move(name)) {
  for (std::string line = consume_line(); !line.empty(); line = consume_line()) {
    if (line.starts_with("FORMAT=") && line.find("rgbe") == std::string::npos) {
      refuse(name_, "does not hold red, green and blue; save it as RGBE");
    }
  }
  std::string rows;
  std::string columns;
  std::istringstream(consume_line()) >> rows >> height_ >> columns >> width_;
  require(width_ > 0 && height_ > 0, "it has no size");
  if ((rows != "-Y" && rows != "+Y") || columns != "+X") {
    refuse(name_, "is stored turned or mirrored; save it in rows from left to right");
  }
  is_bottom_up_ = rows == "+Y";
}

void RadianceFile::require(bool ok, std::string_view reason) const {
  if (!ok) refuse(name_, "is cut short or damaged ({}); save or copy it again", reason);
}

std::string_view RadianceFile::consume(std::size_t count) {
  require(count <= rest_.size(), "its end is missing");
  const std::string_view taken = rest_.substr(0, count);
  rest_.remove_prefix(count);
  return taken;
}

std::string RadianceFile::consume_line() {
  std::string line(consume(rest_.find('\n')));
  consume(1);
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

/// A scanline is either raw pixels, or a marker followed by four run-length encoded byte planes.
void RadianceFile::read_row(std::span<std::uint8_t> rgbe) {
  const std::string rle_marker = {2, 2, static_cast<char>(width_ / 256),
                                  static_cast<char>(width_ % 256)};
  if (!rest_.starts_with(rle_marker)) {
    std::ranges::copy(consume(rgbe.size()), rgbe.begin());
    return;
  }
  consume(rle_marker.size());
  for (std::size_t channel = 0; channel < 4; ++channel) {
    for (int x = 0; x < width_;) {
      const int code = static_cast<std::uint8_t>(consume(1)[0]);
      const bool is_repeat = code > 128;
      const int count = is_repeat ? code - 128 : code;
      require(count > 0 && count <= width_ - x, "a run does not fit its row");
      const std::string_view run = consume(is_repeat ? 1 : count);
      for (int k = 0; k < count; ++k) rgbe[std::size_t{4} * x++ + channel] = run[is_repeat ? 0 : k];
    }
  }
}

std::vector<Vec3> RadianceFile::decode() && {
  require_memory(2.0 * sizeof(Vec3) * width_ * height_, name_,
                 fmt::format("{} × {} pixels", width_, height_), "use a smaller picture");
  const std::size_t width = width_;
  constexpr std::size_t kMaxPixelsPerByte = 16;  // a run of 127 takes two bytes in each channel
  require(width * height_ <= kMaxPixelsPerByte * rest_.size(), "its end is missing");
  std::vector<Vec3> pixels(width * height_);
  std::vector<std::uint8_t> rgbe(4 * width);
  for (int y = 0; y < height_; ++y) {
    read_row(rgbe);
    Vec3* row = &pixels[width * (is_bottom_up_ ? height_ - 1 - y : y)];
    for (std::size_t x = 0; x < width; ++x) row[x] = decode_rgbe(std::span(rgbe).subspan(4 * x));
  }
  return pixels;
}

}  // namespace shoal::io
