#pragma once

#include "io/assets/gltf/gltf_material.hpp"
#include "io/assets/model_file.hpp"

namespace shoal::io {

/// As its accessors declare them. Points and lines have none.
std::size_t count_primitive_triangles(const GltfFile& file, const GltfJson& primitive);

/// Reads a primitive's triangles, morph targets and skin, which may be absent. Without a material,
/// it leaves out normals, colors and texture coordinates.
MeshPrimitive read_primitive(const GltfFile& file, const GltfJson& primitive, const GltfJson& skin,
                             const std::optional<GltfMaterial>& material, FileWarnings& warnings);

}  // namespace shoal::io
