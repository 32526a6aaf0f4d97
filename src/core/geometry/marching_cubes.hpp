#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/geometry/mesh.hpp"

namespace shoal::core {

/// An edge of a cube. Bit k of a corner's number is its coordinate on axis k.
struct CubeEdge {
  unsigned corner = 0;  ///< the lower end
  int axis = 0;

  auto operator<=>(const CubeEdge&) const = default;
};

/// An entry of the marching cubes table: the surface within a cube with certain solid corners.
/// Solid corners are joined only along edges, never across the diagonal of a face.
struct CubeCase {
  /// Each has a vertex on every edge that it lists, counterclockwise from outside the solid.
  std::vector<std::vector<CubeEdge>> polygons;
  /// Which polygon crosses an edge, by corner and axis.
  std::array<std::array<std::uint8_t, 3>, 8> polygon_on{};
  /// The ambiguous face that a single polygon crosses twice, as 2 * axis + side, or -1.
  int tunnel_face = -1;
};

/// Indexed by a mask of the solid corners.
const std::array<CubeCase, 256>& cube_cases();

/// Samples at the corners of a grid, with x running fastest. Positive is solid.
struct Volume {
  std::array<std::size_t, 3> counts{};
  Vec3d origin;
  Vec3d spacing;
  std::vector<float> samples;

  [[nodiscard]] std::array<std::size_t, 3> strides() const {
    return {1, counts[0], counts[0] * counts[1]};
  }
  [[nodiscard]] std::size_t coordinate(std::size_t index, int axis) const {
    return index / strides()[axis] % counts[axis];
  }
  [[nodiscard]] Vec3d position(std::size_t index) const {
    const auto at = [&](int axis) { return static_cast<double>(coordinate(index, axis)); };
    return origin + spacing * Vec3d(at(0), at(1), at(2));
  }
  /// The index of a corner of a cube, less that of its lowest corner.
  [[nodiscard]] std::size_t corner_offset(unsigned corner) const {
    return (corner & 1U) + ((corner >> 1U) & 1U) * strides()[1] + (corner >> 2U) * strides()[2];
  }
  /// How far along an edge of a cube the linearly interpolated samples cross zero.
  [[nodiscard]] double crossing(std::size_t cube, CubeEdge edge) const {
    const std::size_t from = cube + corner_offset(edge.corner);
    const double first = samples[from];
    const double second = samples[from + strides()[edge.axis]];
    return spacing[edge.axis] * first / (first - second);
  }
};

/// A cube that the surface passes through.
struct SurfaceCube {
  std::size_t index = 0;  ///< of its lowest sample
  unsigned solid = 0;     ///< a mask of its solid corners
};

/// In the order of their indices.
std::vector<SurfaceCube> surface_cubes(const Volume& volume);

/// The surface of the solid, facing out of it, by marching cubes (Lorensen and Cline 1987). It has
/// no cracks, and is closed if the outermost samples are all empty. Solid samples are joined only
/// along the grid's edges.
TriangleSoup march_cubes(const Volume& volume);

}  // namespace shoal::core
