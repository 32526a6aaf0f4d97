#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/layout.hpp"

namespace shoal::core {

/// A point on a mesh.
struct Spot {
  Point place;
  Point normal;  ///< of its triangle
  std::array<std::uint32_t, 3> corners{};
  Point shares;  ///< of each corner; they sum to 1
};

Spot spot_on(std::span<const Vec3> places, std::span<const std::uint32_t> corners,
             const Point& shares);

/// Spots spread evenly by area, however the surface is cut into triangles. None if it has no area.
std::vector<Spot> scatter(std::span<const Vec3> places, std::span<const std::uint32_t> triangles,
                          std::size_t count);

}  // namespace shoal::core
