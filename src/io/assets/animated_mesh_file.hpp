#pragma once

#include "io/assets/model_file.hpp"

namespace shoal::io {

/// Reads glTF, OBJ, PLY, STL or FBX and bakes its animation clip. Throws InputError for a missing
/// or damaged file.
visual::AnimatedMesh read_animated_mesh_file(const AnimatedMeshSource& source);

/// The file's default scene, with the clip that `source` selects.
visual::Rig read_rig(ModelFile& file, const AnimatedMeshSource& source, TextureSet& textures,
                     ClipKind kind = kFlyClip);

}  // namespace shoal::io
