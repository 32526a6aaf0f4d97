#pragma once

#include <string>
#include <string_view>

#include "io/import/sheet.hpp"

namespace shoal::io {

/// Converts a preset of Hunar Ahmad's Particle Life to scene TOML. `sheet` is the parsed `text`,
/// and its block must be a single row.
std::string import_ahmad_preset(const Sheet& sheet, std::string_view text);

}  // namespace shoal::io
