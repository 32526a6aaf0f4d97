#pragma once

#include <optional>
#include <vector>

#include "core/model/appearance.hpp"
#include "visual/render_assets.hpp"

namespace shoal::io {

/// Other programs give an instance no color of its own, so a species whose colors vary is exported
/// in a few shades, and each agent takes the nearest.
std::size_t shade_count(const visual::RenderAssets::SpeciesMaterial& material);
std::size_t shade_for(const visual::RenderAssets::SpeciesMaterial& material,
                      const Appearance::Variation& variation);

/// A mesh's vertex colors and textures with one shade of a species baked in, as the shaders would.
struct BakedMaterial {
  /// The triangles that share a material.
  struct Part {
    std::vector<std::uint32_t> faces;  ///< indices into the mesh's finest LOD
    std::optional<Image> texture;      ///< if absent, vertex colors are used
  };

  BakedMaterial(const visual::AnimatedMesh& mesh,
                const visual::RenderAssets::SpeciesMaterial& material, std::size_t shade);

  std::vector<Vec3> colors;  ///< linear RGB, per vertex
  std::vector<Part> parts;
};

inline double roughness_of(double gloss) { return 0.9 - 0.7 * gloss; }

/// A copy with only the finest LOD, to be drawn double-sided. The duplicate back faces of wings and
/// fins are removed, because in a ray tracer they would shadow the front faces.
visual::AnimatedMesh finest_lod(const visual::AnimatedMesh& mesh);

/// A sphere of diameter 1, for formats that have no point primitive.
visual::AnimatedMesh make_unit_sphere();

}  // namespace shoal::io
