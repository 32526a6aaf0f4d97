#include "visual/baking/simplify.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/geometry/collision_types.hpp"

namespace shoal::visual {
namespace {

using Indices = std::vector<std::uint32_t>;

/// Preserves the topology, and so may not reach the target.
Indices collapse_edges(Indices triangles, const std::vector<Vec3>& positions,
                       std::size_t max_triangles) {
  triangles.resize(meshopt_simplify(triangles.data(), triangles.data(), triangles.size(),
                                    &positions[0].x, positions.size(), sizeof(Vec3),
                                    3 * max_triangles, 1, 0, nullptr));
  return triangles;
}

/// Vertex clustering. The seeds come from farthest-point sampling (Gonzalez, 1985), so the tips of
/// wings and tails come first. A grid would lose them.
Indices cluster_vertices(const Indices& triangles, const std::vector<Vec3>& positions,
                         std::size_t max_triangles) {
  std::vector<double> distances(positions.size(), HUGE_VAL);
  Indices seeds(positions.size());
  Indices best;
  for (std::size_t count = 0; count < 3 * max_triangles; ++count) {
    const std::uint32_t seed = std::ranges::max_element(distances) - distances.begin();
    for (std::size_t i = 0; i < positions.size(); ++i) {
      const double distance = length(to_vec3d(positions[i]) - to_vec3d(positions[seed]));
      if (distance >= distances[i]) continue;
      distances[i] = distance;
      seeds[i] = seed;
    }
    Indices reduced = remap_triangles(triangles, seeds);
    if (reduced.size() > 3 * max_triangles) break;
    best = std::move(reduced);
  }
  return best;
}

}  // namespace

Indices remap_triangles(std::span<const std::uint32_t> triangles,
                        std::span<const std::uint32_t> remap) {
  std::set<std::array<std::uint32_t, 3>> seen;
  Indices kept;
  for (std::size_t k = 0; k < triangles.size(); k += 3) {
    const std::array corners = {remap[triangles[k]], remap[triangles[k + 1]],
                                remap[triangles[k + 2]]};
    std::array sorted = corners;
    std::ranges::sort(sorted);
    if (sorted[0] == sorted[1] || sorted[1] == sorted[2] || !seen.insert(sorted).second) continue;
    kept.insert(kept.end(), corners.begin(), corners.end());
  }
  return kept;
}

Indices simplify(std::span<const std::uint32_t> triangles, std::span<const Vec3> positions,
                 std::size_t max_triangles) {
  Indices original(triangles.begin(), triangles.end());
  if (original.size() <= 3 * max_triangles) return original;

  // meshoptimizer treats any two coincident vertices as a seam, even if one is unused.
  const std::set corners(original.begin(), original.end());
  const Indices used(corners.begin(), corners.end());
  std::vector<Vec3> points(used.size());
  std::ranges::transform(used, points.begin(), [&](std::uint32_t i) { return positions[i]; });
  for (std::uint32_t& index : original)
    index = std::ranges::lower_bound(used, index) - used.begin();

  Indices reduced = collapse_edges(original, points, max_triangles);
  if (reduced.size() > 3 * max_triangles || reduced.empty())
    reduced = cluster_vertices(original, points, max_triangles);
  // Both methods remove everything only if the mesh is a cloud of tiny triangles.
  if (reduced.empty()) reduced.assign(original.begin(), original.begin() + 3 * max_triangles);
  for (std::uint32_t& index : reduced) index = used[index];
  return reduced;
}

}  // namespace shoal::visual
