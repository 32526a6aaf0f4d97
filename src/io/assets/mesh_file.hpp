#pragma once

#include "io/assets/model_file.hpp"
#include "visual/mesh/textured_mesh.hpp"

namespace shoal::io {

/// Reads the triangles of glTF, OBJ, PLY, STL or FBX in the rest pose, with skins and default morph
/// weights applied. Throws InputError for a missing, truncated or damaged file.
MeshFile read_mesh_file(const MeshSource& source);
MeshFile read_mesh(ModelFile& file, const MeshSource& source);
/// The same triangles, with their materials.
visual::TexturedMesh read_textured_mesh_file(const MeshSource& source);

}  // namespace shoal::io
