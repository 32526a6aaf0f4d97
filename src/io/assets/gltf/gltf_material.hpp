#pragma once

#include "core/geometry/transform.hpp"
#include "io/assets/gltf/gltf_file.hpp"
#include "io/assets/images/texture_set.hpp"
#include "visual/mesh/animated_mesh.hpp"

namespace shoal::io {

/// The subset of a glTF material that an AnimatedMesh uses.
struct GltfMaterial {
  Vec3d color{1};    ///< linear RGB
  int texture = -1;  ///< index into the TextureSet
  std::size_t uv_set = 0;
  Affine uv_transform;
  double gloss = visual::AnimatedMesh().gloss;
  bool is_hidden = false;  ///< the alpha test discards all of it
};

/// Reads a primitive's material, and adds its texture to `textures`.
GltfMaterial read_material(const GltfFile& file, const GltfJson& primitive, TextureSet& textures);

}  // namespace shoal::io
