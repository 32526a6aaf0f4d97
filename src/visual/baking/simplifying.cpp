#include "visual/baking/simplifying.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/geometry/layout.hpp"

namespace shoal::core {
namespace {

using Indices = std::vector<std::uint32_t>;

/// Preserves the topology, and so may not reach the target.
Indices collapse_edges(Indices triangles, const std::vector<Vec3>& places, std::size_t most) {
  triangles.resize(meshopt_simplify(triangles.data(), triangles.data(), triangles.size(),
                                    &places[0].x, places.size(), sizeof(Vec3), 3 * most, 1, 0,
                                    nullptr));
  return triangles;
}

/// Vertex clustering. The seeds come from farthest-point sampling (Gonzalez, 1985), so the tips of
/// wings and tails come first. A grid would lose them.
Indices cluster(const Indices& triangles, const std::vector<Vec3>& places, std::size_t most) {
  std::vector<double> distances(places.size(), HUGE_VAL);
  Indices seeds(places.size());
  Indices best;
  for (std::size_t count = 0; count < 3 * most; ++count) {
    const std::uint32_t seed = std::ranges::max_element(distances) - distances.begin();
    for (std::size_t i = 0; i < places.size(); ++i) {
      const double distance = length(to_point(places[i]) - to_point(places[seed]));
      if (distance >= distances[i]) continue;
      distances[i] = distance;
      seeds[i] = seed;
    }
    Indices fewer = merged(triangles, seeds);
    if (fewer.size() > 3 * most) break;
    best = std::move(fewer);
  }
  return best;
}

}  // namespace

Indices merged(std::span<const std::uint32_t> triangles, std::span<const std::uint32_t> stand_ins) {
  std::set<std::array<std::uint32_t, 3>> seen;
  Indices kept;
  for (std::size_t k = 0; k < triangles.size(); k += 3) {
    const std::array corners = {stand_ins[triangles[k]], stand_ins[triangles[k + 1]],
                                stand_ins[triangles[k + 2]]};
    std::array sorted = corners;
    std::ranges::sort(sorted);
    if (sorted[0] == sorted[1] || sorted[1] == sorted[2] || !seen.insert(sorted).second) continue;
    kept.insert(kept.end(), corners.begin(), corners.end());
  }
  return kept;
}

Indices simplified(std::span<const std::uint32_t> triangles, std::span<const Vec3> places,
                   std::size_t most) {
  Indices whole(triangles.begin(), triangles.end());
  if (whole.size() <= 3 * most) return whole;

  // meshoptimizer treats any two coincident vertices as a seam, even if one is unused.
  const std::set corners(whole.begin(), whole.end());
  const Indices used(corners.begin(), corners.end());
  std::vector<Vec3> points(used.size());
  std::ranges::transform(used, points.begin(), [&](std::uint32_t i) { return places[i]; });
  for (std::uint32_t& index : whole) index = std::ranges::lower_bound(used, index) - used.begin();

  Indices fewer = collapse_edges(whole, points, most);
  if (fewer.size() > 3 * most || fewer.empty()) fewer = cluster(whole, points, most);
  // Both methods remove everything only if the mesh is a cloud of tiny triangles.
  if (fewer.empty()) fewer.assign(whole.begin(), whole.begin() + 3 * most);
  for (std::uint32_t& index : fewer) index = used[index];
  return fewer;
}

}  // namespace shoal::core
