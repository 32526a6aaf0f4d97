#include "core/geometry/point_in_mesh.hpp"

#include <array>

#include "core/geometry/bvh.hpp"
#include "core/geometry/queries.hpp"

namespace shoal::core {
namespace {

/// 1 if the ray leaves by the triangle's front, -1 if it enters by it, and 0 if it misses.
int crossing(const Triangle& triangle, const Vec3d& from, const Vec3d& direction) {
  const Vec3d a = to_vec3d(triangle.a) - from;
  const Vec3d b = to_vec3d(triangle.b) - from;
  const Vec3d c = to_vec3d(triangle.c) - from;
  const Vec3d sides(dot(direction, cross(b, c)), dot(direction, cross(c, a)),
                    dot(direction, cross(a, b)));
  const double volume = dot(a, cross(b, c));
  if (min_component(sides) > 0 && volume > 0) return 1;
  return max_component(sides) < 0 && volume < 0 ? -1 : 0;
}

int winding_number(const MeshView& mesh, const Vec3d& from, const Vec3d& direction) {
  scalar::Queries queries{};
  const auto slabs = queries.slabs_of({.from = from, .to = from + direction}, Vec3d(1));
  int winding = 0;
  for (int node = 0; node < mesh.node_count;) {
    if (!queries.is_nonempty(queries.intersect_node(mesh.nodes.at[node], slabs, FAR))) {
      node = mesh.nodes.at[node].skip;
      continue;
    }
    for (int i = mesh.nodes.at[node].first; i < mesh.nodes.at[node + 1].first; ++i) {
      winding += crossing(mesh.triangles.at[i], from, direction);
    }
    ++node;
  }
  return winding;
}

}  // namespace

bool encloses(const MeshView& mesh, const Vec3d& point) {
  if (!node_bounds(mesh.nodes.at[0]).overlaps({point, point})) return false;
  // Each ray is slightly off an axis, so that it does not run along a mesh's edges.
  const std::array<Vec3d, 6> directions = {{{0.0313, 1, 0.0571},
                                            {1, 0.0419, -0.0277},
                                            {-0.0523, 0.0367, 1},
                                            {-1, 0.0293, 0.0461},
                                            {0.0389, 0.0541, -1},
                                            {-0.0431, -1, -0.0337}}};
  int escapes = 0;
  for (const Vec3d& direction : directions) {
    if (winding_number(mesh, point, direction) == 0 && ++escapes > 1) return false;
  }
  return true;
}

}  // namespace shoal::core
