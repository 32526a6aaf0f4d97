#pragma once

#include "core/model/assets.hpp"

namespace shoal::core {

/// Reads glTF, OBJ, PLY, STL or FBX. Refuses a file that is missing, cut short or damaged.
MeshFile read_mesh_file(const MeshSource& source);

}  // namespace shoal::core
