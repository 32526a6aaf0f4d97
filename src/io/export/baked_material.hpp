#pragma once

#include <optional>
#include <vector>

#include "visual/render_assets.hpp"

namespace shoal::io {

/// A mesh's vertex colors and textures with one species' color baked in, as the shaders compute it.
struct BakedMaterial {
  /// The triangles that share a material.
  struct Part {
    std::vector<std::uint32_t> faces;  ///< indices into the mesh's finest LOD
    std::optional<Image> texture;      ///< if absent, vertex colors are used
  };

  BakedMaterial(const visual::AnimatedMesh& mesh,
                const visual::RenderAssets::SpeciesMaterial& material);

  std::vector<Vec3> colors;  ///< linear RGB, per vertex
  std::vector<Part> parts;
};

inline double roughness_of(double gloss) { return 0.9 - 0.7 * gloss; }

/// A static mesh has only one pose.
inline std::size_t pose_count(const visual::AnimatedMesh& mesh, std::size_t wanted) {
  return mesh.poses.size() == 1 ? 1 : wanted;
}

/// Returns `count` poses, evenly spaced over the mesh's animation cycle.
std::vector<std::vector<visual::AnimatedMesh::Vertex>> resample_poses(
    const visual::AnimatedMesh& mesh, std::size_t count);

/// A copy with only the finest LOD, to be drawn double-sided. The duplicate back faces of wings and
/// fins are removed, because in a ray tracer they would shadow the front faces.
visual::AnimatedMesh finest_lod(const visual::AnimatedMesh& mesh);

/// A sphere of diameter 1, for formats that have no point primitive.
visual::AnimatedMesh make_unit_sphere();

}  // namespace shoal::io
