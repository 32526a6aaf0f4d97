#include "core/geometry/marching_cubes.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <span>
#include <unordered_map>
#include <utility>

namespace shoal::core {
namespace {

CubeEdge edge_between(unsigned a, unsigned b) { return {a & b, std::countr_zero(a ^ b)}; }

/// On each face, the surface runs from the edge where a run of solid corners starts to the edge
/// where it ends. That depends on the face alone, so the cubes on either side of it agree.
std::map<CubeEdge, CubeEdge> face_contours(unsigned solid) {
  const auto is_solid = [&](unsigned corner) { return ((solid >> corner) & 1U) != 0; };
  std::map<CubeEdge, CubeEdge> next;
  for (unsigned face = 0; face < 6; ++face) {
    const unsigned base = (face % 2) << (face / 2);
    unsigned u = 1U << ((face / 2 + 1) % 3);
    unsigned v = 1U << ((face / 2 + 2) % 3);
    if (base == 0) std::swap(u, v);
    // Counterclockwise from outside.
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

/// A polygon that has a vertex on all four edges of a face crosses it twice.
int tunnel_face_of(const std::vector<CubeEdge>& polygon) {
  for (int face = 0; face < 6; ++face) {
    const auto is_on_face = [&](CubeEdge edge) {
      return edge.axis != face / 2 && std::cmp_equal((edge.corner >> (face / 2)) & 1U, face % 2);
    };
    if (std::ranges::count_if(polygon, is_on_face) == 4) return face;
  }
  return -1;
}

/// The outline closes into loops, and each is a polygon.
CubeCase make_case(unsigned solid) {
  CubeCase result;
  for (std::map<CubeEdge, CubeEdge> next = face_contours(solid); !next.empty();) {
    std::vector<CubeEdge> polygon;
    for (CubeEdge at = next.begin()->first; next.contains(at); at = next.extract(at).mapped()) {
      polygon.push_back(at);
      result.polygon_on[at.corner][at.axis] = static_cast<std::uint8_t>(result.polygons.size());
    }
    result.tunnel_face = std::max(result.tunnel_face, tunnel_face_of(polygon));
    result.polygons.push_back(std::move(polygon));
  }
  return result;
}

}  // namespace

const std::array<CubeCase, 256>& cube_cases() {
  static const std::array<CubeCase, 256> kCases = [] {
    std::array<CubeCase, 256> cases;
    for (unsigned solid = 0; solid < cases.size(); ++solid) cases[solid] = make_case(solid);
    return cases;
  }();
  return kCases;
}

std::vector<SurfaceCube> surface_cubes(const Volume& volume) {
  // Each pass doubles the corners that a mask covers, along one more axis. No bit is shifted out
  // of its byte, so a word takes eight masks at a time.
  const std::size_t count = volume.samples.size();
  std::vector<std::uint8_t> storage(count + sizeof(std::uint64_t));
  std::uint8_t* masks = storage.data();
  std::ranges::transform(volume.samples, masks, [](float sample) { return sample > 0; });
  unsigned shift = 1;
  for (const std::size_t stride : volume.strides()) {
    for (std::size_t i = 0; i + stride < count; i += sizeof(std::uint64_t)) {
      std::uint64_t here = 0;
      std::uint64_t next = 0;
      std::memcpy(&here, masks + i, sizeof here);
      std::memcpy(&next, masks + i + stride, sizeof next);
      here |= next << shift;
      std::memcpy(masks + i, &here, sizeof here);
    }
    shift *= 2;
  }

  std::vector<SurfaceCube> cubes;
  const auto [width, height, depth] = volume.counts;
  for (std::size_t z = 0; z + 1 < depth; ++z) {
    for (std::size_t y = 0; y + 1 < height; ++y) {
      const std::size_t row = (z * height + y) * width;
      for (std::size_t i = row; i + 1 < row + width; ++i) {
        if (masks[i] != 0 && masks[i] != 0xFF) cubes.push_back({i, masks[i]});
      }
    }
  }
  return cubes;
}

TriangleSoup march_cubes(const Volume& volume) {
  TriangleSoup soup;
  std::unordered_map<std::size_t, std::uint32_t> vertex_on;  // by sample and axis
  const auto vertex = [&](std::size_t cube, CubeEdge edge) {
    const std::size_t from = cube + volume.corner_offset(edge.corner);
    const auto [entry, is_new] = vertex_on.try_emplace(3 * from + edge.axis, soup.vertices.size());
    if (is_new) {
      Vec3d point = volume.position(from);
      point[edge.axis] += volume.crossing(cube, edge);
      soup.vertices.push_back(to_vec3(point));
    }
    return entry->second;
  };

  for (const auto [cube, solid] : surface_cubes(volume)) {
    for (const std::vector<CubeEdge>& polygon : cube_cases()[solid].polygons) {
      for (std::size_t k = 2; k < polygon.size(); ++k) {
        soup.faces.push_back(
            {vertex(cube, polygon[0]), vertex(cube, polygon[k - 1]), vertex(cube, polygon[k])});
      }
    }
  }
  return soup;
}

}  // namespace shoal::core
