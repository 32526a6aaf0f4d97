#pragma once

#include "core/model/assets.hpp"

namespace shoal::core {

/// Reads glTF, OBJ, PLY, STL or FBX. Throws InputError for a missing, truncated or damaged file.
MeshFile read_mesh_file(const MeshSource& source);

}  // namespace shoal::core
