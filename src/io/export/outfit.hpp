#pragma once

#include <optional>
#include <vector>

#include "visual/scenery.hpp"

namespace shoal::core {

/// A mesh's vertex colors and textures with one species' color baked in, as the shaders compute it.
struct Outfit {
  /// The triangles that share a material.
  struct Part {
    std::vector<std::uint32_t> faces;  ///< indices into the mesh's finest LOD
    std::optional<Image> texture;      ///< if absent, vertex colors are used
  };

  Outfit(const Figure& figure, const Scenery::Costume& costume);

  std::vector<Vec3> colors;  ///< linear RGB, per vertex
  std::vector<Part> parts;
};

inline double roughness_of(double gloss) { return 0.9 - 0.7 * gloss; }

/// A static mesh has only one pose.
inline std::size_t pose_count(const Figure& figure, std::size_t wanted) {
  return figure.poses.size() == 1 ? 1 : wanted;
}

/// Returns `count` poses, evenly spaced over the mesh's animation cycle.
std::vector<std::vector<Figure::Vertex>> poses_of(const Figure& figure, std::size_t count);

/// A copy with only the finest LOD, to be drawn double-sided. The duplicate back faces of wings and
/// fins are removed, because in a ray tracer they would shadow the front faces.
Figure finest_of(const Figure& figure);

/// A sphere of diameter 1, for formats that have no point primitive.
Figure make_ball();

}  // namespace shoal::core
