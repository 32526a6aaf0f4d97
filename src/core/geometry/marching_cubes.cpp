#include "core/geometry/marching_cubes.hpp"

#include <bit>
#include <map>
#include <unordered_map>

namespace shoal::core {
namespace {

/// A cube edge: its lower corner, whose bit k is its coordinate on axis k, and its axis.
using Edge = std::pair<unsigned, int>;
using Case = std::vector<std::array<Edge, 3>>;

Edge edge_between(unsigned a, unsigned b) { return {a & b, std::countr_zero(a ^ b)}; }

/// On each face, the surface runs from the edge where a run of solid corners starts to the edge
/// where it ends. That depends on the face alone, so the cubes on either side of it agree.
std::map<Edge, Edge> outline(unsigned solid) {
  const auto is_solid = [&](unsigned corner) { return ((solid >> corner) & 1U) != 0; };
  std::map<Edge, Edge> next;
  for (unsigned face = 0; face < 6; ++face) {
    const unsigned base = (face % 2) << (face / 2);
    unsigned u = 1U << ((face / 2 + 1) % 3);
    unsigned v = 1U << ((face / 2 + 2) % 3);
    if (base == 0) std::swap(u, v);
    // Counterclockwise, seen from outside.
    const std::array ring = {base, base | u, base | u | v, base | v};
    for (unsigned k = 0; k < 4; ++k) {
      if (is_solid(ring[k]) || !is_solid(ring[(k + 1) % 4])) continue;
      unsigned last = k + 1;
      while (is_solid(ring[(last + 1) % 4])) ++last;
      next[edge_between(ring[k], ring[(k + 1) % 4])] =
          edge_between(ring[last % 4], ring[(last + 1) % 4]);
    }
  }
  return next;
}

/// The face contours join into loops, and each is triangulated as a fan.
Case triangles_for(unsigned solid) {
  Case triangles;
  for (std::map<Edge, Edge> next = outline(solid); !next.empty();) {
    const Edge hub = next.begin()->first;
    for (Edge at = next.extract(hub).mapped(); at != hub;) {
      const Edge after = next.extract(at).mapped();
      if (after != hub) triangles.push_back({hub, at, after});
      at = after;
    }
  }
  return triangles;
}

}  // namespace

TriangleSoup march_cubes(const Volume& volume) {
  std::array<Case, 256> cases;
  for (unsigned solid = 0; solid < cases.size(); ++solid) cases[solid] = triangles_for(solid);
  const std::array<std::size_t, 3> strides = volume.strides();
  const auto offset_of = [&](unsigned corner) {
    return (corner & 1U) + ((corner >> 1U) & 1U) * strides[1] + (corner >> 2U) * strides[2];
  };

  TriangleSoup soup;
  std::unordered_map<std::size_t, std::uint32_t> vertex_on;  // by sample and axis
  const auto vertex = [&](std::size_t cube, Edge edge) {
    const std::size_t from = cube + offset_of(edge.first);
    const auto [entry, is_new] =
        vertex_on.try_emplace(3 * from + edge.second, soup.vertices.size());
    if (is_new) {
      const double first = volume.samples[from];
      const double second = volume.samples[from + strides[edge.second]];
      Point point = volume.position(from);
      point[edge.second] += volume.spacing[edge.second] * first / (first - second);
      soup.vertices.push_back(to_vec3(point));
    }
    return entry->second;
  };

  for (std::size_t cube = 0; cube + offset_of(7) < volume.samples.size(); ++cube) {
    if (volume.coordinate(cube, 0) + 1 == volume.counts[0] ||
        volume.coordinate(cube, 1) + 1 == volume.counts[1]) {
      continue;
    }
    unsigned solid = 0;
    for (unsigned corner = 0; corner < 8; ++corner) {
      solid |= volume.samples[cube + offset_of(corner)] > 0 ? 1U << corner : 0;
    }
    for (const auto& [a, b, c] : cases[solid]) {
      soup.faces.push_back({vertex(cube, a), vertex(cube, b), vertex(cube, c)});
    }
  }
  return soup;
}

}  // namespace shoal::core
