#pragma once

#include "visual/baking/rig.hpp"

namespace shoal::core {

/// Reads glTF, OBJ, PLY, STL or FBX, and bakes its clip. Refuses a file that is missing or damaged.
Figure read_figure_file(const FigureSource& source);

Rig read_gltf_rig(const FigureSource& source);
/// For the other formats.
Rig read_assimp_rig(const FigureSource& source);

}  // namespace shoal::core
