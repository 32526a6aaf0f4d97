#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "core/base/color.hpp"
#include "render/render_types.hpp"

namespace shoal::render {

/// Lookup tables between sRGB bytes and linear color.
class SrgbTables {
 public:
  SrgbTables() {
    for (std::size_t k = 0; k < to_linear_.size(); ++k) {
      to_linear_[k] = static_cast<float>(to_linear(static_cast<std::uint8_t>(k)));
    }
    for (std::size_t k = 0; k < to_srgb_.size(); ++k) {
      to_srgb_[k] = to_srgb(static_cast<double>(k) / kSteps);
    }
  }

  [[nodiscard]] vec4 read(const std::uint8_t* pixel) const {
    return {to_linear_[pixel[0]], to_linear_[pixel[1]], to_linear_[pixel[2]],
            pixel[3] * (1.0F / 255)};
  }
  void write(vec4 linear, std::uint8_t* pixel) const {
    const auto step = [](float x, float steps) {
      return static_cast<int>(std::min(std::max(x, 0.0F), 1.0F) * steps + 0.49F);
    };
    for (int c = 0; c < 3; ++c) pixel[c] = to_srgb_[step(linear[c], kSteps)];
    pixel[3] = step(linear.a, 255);
  }

 private:
  static constexpr int kSteps = 8191;

  std::array<float, 256> to_linear_{};
  std::array<std::uint8_t, kSteps + 1> to_srgb_{};
};

inline const SrgbTables& srgb_tables() {
  static const SrgbTables tables;
  return tables;
}

/// The mean of the 2 by 2 pixels from `upper` on, in an image with rows of `row_bytes`.
inline vec4 read_quad(const SrgbTables& linear, const std::uint8_t* upper, std::size_t row_bytes) {
  const std::uint8_t* lower = upper + row_bytes;
  return 0.25F * (linear.read(upper) + linear.read(upper + 4) + linear.read(lower) +
                  linear.read(lower + 4));
}

inline bool is_quad_empty(const std::uint8_t* upper, std::size_t row_bytes) {
  std::array<std::uint64_t, 2> pairs{};
  std::memcpy(pairs.data(), upper, 8);
  std::memcpy(&pairs[1], upper + row_bytes, 8);
  return (pairs[0] | pairs[1]) == 0;
}

}  // namespace shoal::render
