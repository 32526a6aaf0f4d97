#pragma once

#include <filesystem>

#include "layers.hpp"

namespace shoal::io {

/// The path by which a file that is saved as `saved` refers to `file`, so that a folder that holds
/// both can move. It is absolute if they have only the root in common.
std::filesystem::path path_from_saved_file(const std::filesystem::path& saved,
                                           const std::filesystem::path& file);

}  // namespace shoal::io
