#pragma once

#include "io/assets/gltf/gltf_file.hpp"
#include "visual/baking/rig.hpp"

namespace shoal::io {

/// The subset of a glTF material that an AnimatedMesh uses.
struct GltfMaterial {
  Vec3d color{1};    ///< linear RGB
  int texture = -1;  ///< index into the rig's textures
  int uv_set = 0;
  Affine uv_transform;
  double gloss = visual::AnimatedMesh().gloss;
  bool is_hidden = false;  ///< the alpha test discards all of it
};

/// Reads a material and adds its texture to `rig`. An `index` of -1 is the default material.
GltfMaterial read_material(const GltfFile& file, int index, visual::Rig& rig);

}  // namespace shoal::io
