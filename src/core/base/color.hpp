#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>

#include "core/base/math/scalar.hpp"

namespace shoal::core {

/// An 8-bit sRGB color. Linear colors are held in a `Vec3d`.
using Color = std::array<std::uint8_t, 3>;

/// `text` is "#rrggbb".
inline Color parse_color(const std::string& text) {
  const auto channel = [&](std::size_t at) {
    return static_cast<std::uint8_t>(std::stoi(text.substr(at, 2), nullptr, 16));
  };
  return {channel(1), channel(3), channel(5)};
}

/// The sRGB transfer function and its inverse (IEC 61966-2-1). Linear values run from 0 to 1.
inline double to_linear(std::uint8_t srgb) {
  const double x = srgb / 255.0;
  return x <= 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4);
}

inline std::uint8_t to_srgb(double linear) {
  const double x = linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
  return static_cast<std::uint8_t>(x > 0 ? std::lround(255 * std::min(x, 1.0)) : 0);
}

inline Vec3d to_linear(Color color) {
  return {to_linear(color[0]), to_linear(color[1]), to_linear(color[2])};
}

inline Color to_srgb(const Vec3d& linear) {
  return {to_srgb(linear.x), to_srgb(linear.y), to_srgb(linear.z)};
}

inline double luminance(const Vec3d& linear) { return dot(linear, Vec3d(0.2126, 0.7152, 0.0722)); }

}  // namespace shoal::core
