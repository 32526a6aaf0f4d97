#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/collision_types.hpp"
#include "layers.hpp"

namespace shoal::visual {

/// Vertex normals that are smooth except across creases. A group is the corners at one position
/// whose faces have similar normals.
struct SmoothingGroups {
  /// `corners` has three positions for each triangle. A corner joins the first group at its
  /// position whose normal is within the angle that has `min_cosine`.
  SmoothingGroups(std::span<const Vec3> corners, double min_cosine);

  /// The unit normal of each group, weighted by the corners' angles; zero if it has no area.
  /// `corners` may be another pose of the same triangles.
  [[nodiscard]] std::vector<Vec3d> normals(std::span<const Vec3> corners) const;

  std::vector<std::uint32_t> group_of;  ///< by corner
  std::size_t count = 0;
};

}  // namespace shoal::visual
