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
  Point shares;  ///< the weight of each corner
};

Spot spot_on(std::span<const Vec3> places, std::span<const std::uint32_t> corners,
             const Point& shares);

/// Samples spread evenly by area, independent of the tessellation. Empty if the mesh has no area.
std::vector<Spot> scatter(std::span<const Vec3> places, std::span<const std::uint32_t> triangles,
                          std::size_t count);

/// The linear color of a mesh at a sample. Empty where the alpha test fails.
std::optional<Point> light_at(const Figure& figure, const Spot& spot);

}  // namespace shoal::core
