#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/behaviors/field/vector_grid.hpp"
#include "layers.hpp"

namespace shoal::io {

/// Reads a NumPy array or an FGA file, as its content says. Throws InputError, which names the
/// shape that it found if that is no grid of vectors.
VectorGrid read_vector_grid(const std::filesystem::path& path);
VectorGrid parse_vector_grid(std::string bytes, const std::string& source);

}  // namespace shoal::io
