#pragma once

#include "io/assets/model_formats.hpp"

namespace shoal::io {

/// Opens OBJ, PLY, STL or FBX.
std::unique_ptr<ModelFile> open_assimp_model(const std::filesystem::path& file,
                                             Materials materials);

}  // namespace shoal::io
