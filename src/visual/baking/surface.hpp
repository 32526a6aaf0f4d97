#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>
#include <optional>

#include "core/geometry/layout.hpp"
#include "visual/mesh/figure.hpp"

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

/// The color of a figure's surface, as light. Empty where it is cut away.
std::optional<Point> light_at(const Figure& figure, const Spot& spot);

}  // namespace shoal::core
