#pragma once

#include <optional>
#include <vector>

#include "visual/scenery.hpp"

namespace shoal::core {

/// A figure in one species' colors, worked out as the renderer's shaders do it.
struct Outfit {
  /// The triangles that share a material.
  struct Part {
    std::vector<std::uint32_t> faces;  ///< their places in the figure's finest level
    std::optional<Image> texture;      ///< else the vertices give the color
  };

  Outfit(const Figure& figure, const Scenery::Costume& costume);

  std::vector<Vec3> colors;  ///< as light, for each vertex
  std::vector<Part> parts;
};

inline double roughness_of(double gloss) { return 0.9 - 0.7 * gloss; }

/// A still figure has only one.
inline std::size_t pose_count(const Figure& figure, std::size_t wanted) {
  return figure.poses.size() == 1 ? 1 : wanted;
}

/// So many poses, evenly spaced over the figure's cycle.
std::vector<std::vector<Figure::Vertex>> poses_of(const Figure& figure, std::size_t count);

/// Its finest level alone. The backs of wings and fins are left out, as a ray tracer would have
/// them shade their fronts, so it is two-sided.
Figure finest_of(const Figure& figure);

/// A ball that is 1 wide, for a format that has no dots.
Figure make_ball();

}  // namespace shoal::core
