#pragma once

#include <filesystem>
#include <memory>

#include "io/assets/model_file.hpp"

namespace shoal::io {

/// Judged by the extension.
bool is_gltf(const std::filesystem::path& file);

/// Whether to open the ".mtl" files of an OBJ.
enum class Materials { kSkip, kRead };

/// Opens glTF, OBJ, PLY, STL or FBX. Throws InputError for a missing, truncated or damaged file.
std::unique_ptr<ModelFile> open_model_file(const std::filesystem::path& file, Materials materials);

}  // namespace shoal::io
