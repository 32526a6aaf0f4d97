#pragma once

#include <string>
#include <string_view>

#include "io/assets/model_input.hpp"

namespace shoal::io {

/// Returns a model file rewritten in a form that Assimp reads correctly, and throws InputError if
/// it is truncated. Assimp alone accepts some truncated files and skips vertices that it
/// cannot parse, either of which leaves holes in an obstacle.
std::string sanitize_model_file(std::string bytes, std::string_view extension,
                                const std::string& name, FileWarnings& warnings);

}  // namespace shoal::io
