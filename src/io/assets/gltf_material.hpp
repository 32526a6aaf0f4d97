#pragma once

#include "io/assets/gltf_file.hpp"
#include "visual/baking/rig.hpp"

namespace shoal::core {

/// The subset of a glTF material that an AnimatedMesh uses.
struct GltfMaterial {
  Point color{1};    ///< linear RGB
  int texture = -1;  ///< index into the rig's textures
  int uv_set = 0;
  Affine uv_transform;
  double gloss = Figure().gloss;
  bool is_hidden = false;  ///< the alpha test discards all of it
};

/// Reads a material and adds its texture to `rig`. An `index` of -1 is the default material.
GltfMaterial read_material(const GltfFile& file, int index, Rig& rig);

}  // namespace shoal::core
