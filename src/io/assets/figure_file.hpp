#pragma once

#include "visual/baking/rig.hpp"

namespace shoal::core {

/// Reads glTF, OBJ, PLY, STL or FBX and bakes its animation clip. Throws InputError for a missing
/// or damaged file.
Figure read_figure_file(const FigureSource& source);

Rig read_gltf_rig(const FigureSource& source);
/// Reads OBJ, PLY, STL or FBX.
Rig read_assimp_rig(const FigureSource& source);

}  // namespace shoal::core
