#pragma once

#include <string>

#include "io/import/sheet.hpp"

namespace shoal::io {

/// Builds scene TOML around an interaction matrix that comes with no law or world settings.
std::string import_bare_matrix(const Sheet& sheet);

}  // namespace shoal::io
