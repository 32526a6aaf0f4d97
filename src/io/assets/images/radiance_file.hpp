#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "layers.hpp"
#include "shoal/vec3.hpp"

namespace shoal::io {

/// A Radiance HDR (RGBE) decoder that gives the size before decoding. Throws InputError for a
/// damaged file. stb is not used because it hangs on a truncated one.
class RadianceFile {
 public:
  /// `bytes` must outlive it.
  RadianceFile(std::string_view bytes, std::string name);

  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int height() const { return height_; }
  /// Linear RGB, top row first.
  [[nodiscard]] std::vector<Vec3> decode() &&;

  static bool has_signature(std::string_view bytes) { return bytes.starts_with("#?"); }

 private:
  void require(bool ok, std::string_view reason) const;
  std::string_view consume(std::size_t count);
  std::string consume_line();
  void read_row(std::span<std::uint8_t> rgbe);

  std::string_view rest_;
  std::string name_;
  int width_ = 0;
  int height_ = 0;
  bool is_bottom_up_ = false;
};

}  // namespace shoal::io
