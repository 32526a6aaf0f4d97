#pragma once

#include "core/model/asset_cache.hpp"
#include "layers.hpp"

namespace shoal::io {

/// Reads glTF, OBJ, PLY, STL or FBX. Throws InputError for a missing, truncated or damaged file.
MeshFile read_mesh_file(const MeshSource& source);

}  // namespace shoal::io
