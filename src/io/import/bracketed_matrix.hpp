#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/import/sheet.hpp"

namespace shoal::io {

/// Finds a matrix as programs print it: rows in brackets, as in NumPy, JSON and TOML, or rows
/// between semicolons, as in MATLAB. Of several, it takes the one named "matrix" or "forces", and
/// throws InputError if there is no such one. Empty if the text has none.
std::optional<Sheet> read_bracketed_matrix(std::string_view text, const std::string& source);

}  // namespace shoal::io
