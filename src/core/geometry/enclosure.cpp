#include "core/geometry/enclosure.hpp"

#include <array>

#include "core/geometry/queries.hpp"
#include "core/geometry/tree.hpp"

namespace shoal::core {
namespace {

/// 1 if the ray leaves by the triangle's front, -1 if it enters by it, and 0 if it misses.
int crossing(const Triangle& triangle, const Point& from, const Point& way) {
  const Point a = to_point(triangle.a) - from;
  const Point b = to_point(triangle.b) - from;
  const Point c = to_point(triangle.c) - from;
  const Point sides(dot(way, cross(b, c)), dot(way, cross(c, a)), dot(way, cross(a, b)));
  const double volume = dot(a, cross(b, c));
  if (least_part(sides) > 0 && volume > 0) return 1;
  return greatest_part(sides) < 0 && volume < 0 ? -1 : 0;
}

int winding_along(const MeshView& mesh, const Point& from, const Point& way) {
  scalar::Queries queries{};
  const auto slabs = queries.slabs_of({.from = from, .to = from + way}, Point(1));
  int winding = 0;
  for (int node = 0; node < mesh.node_count;) {
    if (!queries.is_met(queries.within(mesh.nodes.at[node], slabs, FAR))) {
      node = mesh.nodes.at[node].skip;
      continue;
    }
    for (int i = mesh.nodes.at[node].first; i < mesh.nodes.at[node + 1].first; ++i) {
      winding += crossing(mesh.triangles.at[i], from, way);
    }
    ++node;
  }
  return winding;
}

}  // namespace

bool encloses(const MeshView& mesh, const Point& point) {
  if (!extent_of(mesh.nodes.at[0]).overlaps({point, point})) return false;
  // Each ray is slightly off an axis, so that it does not run along a mesh's edges.
  const std::array<Point, 6> ways = {{{0.0313, 1, 0.0571},
                                      {1, 0.0419, -0.0277},
                                      {-0.0523, 0.0367, 1},
                                      {-1, 0.0293, 0.0461},
                                      {0.0389, 0.0541, -1},
                                      {-0.0431, -1, -0.0337}}};
  int escapes = 0;
  for (const Point& way : ways) {
    if (winding_along(mesh, point, way) == 0 && ++escapes > 1) return false;
  }
  return true;
}

}  // namespace shoal::core
