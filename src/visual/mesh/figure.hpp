#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "core/base/color.hpp"
#include "core/base/image.hpp"
#include "core/geometry/layout.hpp"

namespace shoal::core {

/// What an agent looks like, with one cycle of its motion baked into poses. Its nose is to +z and
/// its back to +y. It is 1 long from nose to tail, and its middle is at the origin.
struct Figure {
  /// From the finest. A figure is drawn at the coarsest when it is some 20 pixels long or less.
  static constexpr std::size_t kLevels = 3;

  /// The part of a vertex that does not move.
  struct Paint {
    Color color{255, 255, 255};  ///< its texture, if any, is multiplied by this
    std::uint8_t tint = 0;       ///< how far the agent's color takes its place, of 255
    float u = 0;                 ///< from the texture's left; it repeats
    float v = 0;                 ///< from its top
    std::int32_t texture = -1;
  };

  struct Vertex {
    Vec3 position;
    Vec3 normal;
  };

  std::vector<Paint> paints;
  /// Evenly spaced over the cycle, each with a vertex for each paint. The last leads to the first.
  std::vector<std::vector<Vertex>> poses;
  /// Three indices to a triangle, counterclockwise from its front.
  std::array<std::vector<std::uint32_t>, kLevels> levels;
  /// Squares of one size. A surface is cut away where the alpha is under a half.
  std::vector<Image> textures;
  bool is_two_sided = true;  ///< else the backs of its triangles are never seen
  double gloss = 0.2;        ///< from 0 for chalk to 1 for scales
  std::string motion;        ///< for people to read, such as `the clip "Run" (1.2 s)`
};

/// Sets each normal to the mean of those of the triangles that share the vertex, by their areas.
void smooth_normals(std::span<Figure::Vertex> pose, std::span<const std::uint32_t> triangles);

/// The sweep of a fish's tail to each side, as a share of its length.
inline constexpr double kUsualWiggle = 0.1;

/// Sends a wave from side to side down the body, once in a cycle. A still figure gains poses.
void add_wiggle(Figure& figure, double sweep);

}  // namespace shoal::core
