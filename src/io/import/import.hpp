#pragma once

#include <filesystem>
#include <string>

#include "layers.hpp"

namespace shoal::io {

/// Converts a Tom Mohr save, a Hunar Ahmad preset or a bare matrix to commented scene TOML. The
/// format is detected from the content. The path "-" is standard input.
std::string import_scene(const std::filesystem::path& path);

}  // namespace shoal::io
