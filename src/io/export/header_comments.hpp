#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "io/export/frame_format.hpp"

namespace shoal::io {

/// The metadata comments at the top of a single-frame file. Each line starts with `prefix`.
inline std::string header_comments(std::string_view prefix, const Frame& frame,
                                   const WriteContext& context) {
  const ExportSpace& space = context.space;
  return fmt::format(
      "{0} Shoal\n{0} meters_per_unit {1}\n{0} up {2}\n{0} frame {3}\n{0} time {4:.15g}\n"
      "{0} speed {5}\n",
      prefix, space.meters_per_unit, space.up(), space.frame_number(frame.number), frame.time,
      context.model.timing.speed);
}

}  // namespace shoal::io
