#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "core/geometry/mesh.hpp"

namespace shoal::core {

/// Samples at the corners of a grid, with x running fastest. Positive is solid.
struct Volume {
  std::array<std::size_t, 3> counts{};
  Point origin;
  Point spacing;
  std::vector<float> samples;

  [[nodiscard]] std::array<std::size_t, 3> strides() const {
    return {1, counts[0], counts[0] * counts[1]};
  }
  [[nodiscard]] std::size_t coordinate(std::size_t index, int axis) const {
    return index / strides()[axis] % counts[axis];
  }
  [[nodiscard]] Point position(std::size_t index) const {
    const auto at = [&](int axis) { return static_cast<double>(coordinate(index, axis)); };
    return origin + spacing * Point(at(0), at(1), at(2));
  }
};

/// The surface of the solid, facing out of it, by marching cubes (Lorensen and Cline 1987). It has
/// no cracks, and is closed if the outermost samples are all empty. Solid samples are joined only
/// along the grid's edges.
TriangleSoup march_cubes(const Volume& volume);

}  // namespace shoal::core
