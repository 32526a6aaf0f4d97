#pragma once

#include "io/assets/gltf_file.hpp"
#include "visual/baking/rig.hpp"

namespace shoal::core {

/// What a figure keeps of a glTF material.
struct GltfMaterial {
  Point color{1};    ///< as light
  int texture = -1;  ///< of the rig
  int uv_set = 0;
  Affine uv_transform;
  double gloss = Figure().gloss;
  bool is_hidden = false;  ///< its alpha cuts all of it away
};

/// Adds its texture to the rig. An `index` of -1 is the default material.
GltfMaterial read_material(const GltfFile& file, int index, Rig& rig);

}  // namespace shoal::core
