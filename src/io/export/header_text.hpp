#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "io/export/frame_format.hpp"

namespace shoal::core {

/// The metadata comments at the top of a single-frame file. Each line starts with `prefix`.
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
