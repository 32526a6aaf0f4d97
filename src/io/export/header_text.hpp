#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "io/export/frame_format.hpp"

namespace shoal::core {

/// A name, percent-encoded: the lines of PLY and OBJ are ASCII, and readers split them at spaces.
inline std::string header_word(std::string_view name) {
  std::string out;
  for (const char c : name) {
    const auto code = static_cast<unsigned char>(c);
    out += code > ' ' && code < 0x7f && c != '%' ? std::string(1, c) : fmt::format("%{:02X}", code);
  }
  return out;
}

/// The comments that open a file of one frame. Each starts with `mark`.
inline std::string preamble(std::string_view mark, const Frame& frame,
                            const WriteContext& context) {
  const Convention& convention = context.convention;
  return fmt::format(
      "{0} Shoal\n{0} meters_per_unit {1}\n{0} up {2}\n{0} frame {3}\n{0} time {4:.15g}\n"
      "{0} speed {5}\n",
      mark, convention.meters_per_unit, convention.up(), convention.number(frame.number),
      frame.time, context.model.timing.speed);
}

}  // namespace shoal::core
