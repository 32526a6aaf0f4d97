#pragma once

#include "visual/baking/rig.hpp"

namespace shoal::io {

/// Reads glTF, OBJ, PLY, STL or FBX and bakes its animation clip. Throws InputError for a missing
/// or damaged file.
visual::AnimatedMesh read_animated_mesh_file(const AnimatedMeshSource& source);

visual::Rig read_gltf_rig(const AnimatedMeshSource& source);
/// Reads OBJ, PLY, STL or FBX.
visual::Rig read_assimp_rig(const AnimatedMeshSource& source);

}  // namespace shoal::io
