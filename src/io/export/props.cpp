#include "io/export/props.hpp"

#include "visual/mesh/welding.hpp"
#include "visual/mesh/shapes.hpp"

namespace shoal::core {
namespace {

/// Replaces a size or scale of 0, which would give no triangles and an undefined rotation.
constexpr double kSpeck = 1e-6;

}  // namespace

std::vector<Prop> props_of(const Scene& scene, const std::vector<Standing>& set) {
  std::vector<Prop> props;
  for (const Standing& standing : set) {
    const Table& table = scene.obstacles()[standing.table];
    const Finish finish = finish_of(table);
    if (finish == Finish::kHidden || (!props.empty() && props.back().name == table.name()))
      continue;
    Shape speck{.kind = standing.shape.kind, .mesh = standing.shape.mesh};
    if (speck.kind == SHAPE_BOX) {
      speck.size = Point(kSpeck);
    } else {
      speck.radius = kSpeck;
    }
    props.push_back({table.name(), speck, color_of(table, finish)});
  }
  return props;
}

void grow_to_fit(Prop& prop, const Moment::Piece& piece) {
  Shape& shape = prop.shape;
  for (int axis = 0; axis < 3; ++axis) {
    shape.size[axis] = std::max(shape.size[axis], piece.shape.size[axis]);
  }
  shape.radius = std::max(shape.radius, piece.shape.radius);
  shape.core = std::max(shape.core, piece.shape.core);
}

Shell shell_of(std::span<const Triangle> triangles) {
  Rig::Part part;
  for (const Triangle& triangle : triangles) {
    const Point a(triangle.a);
    if (length(cross(Point(triangle.b) - a, Point(triangle.c) - a)) == 0) continue;
    for (const Vec3 corner : {triangle.a, triangle.b, triangle.c}) {
      part.triangles.push_back(part.vertices.size());
      part.vertices.push_back({.rest = {corner}});
    }
  }
  shade(part);
  weld(part);
  Shell shell{.corners = std::move(part.triangles)};
  for (const Rig::Vertex& vertex : part.vertices) shell.vertices.push_back(vertex.rest);
  return shell;
}

Shell shell_of(const Prop& prop, const World& world) {
  if (prop.shape.mesh) return shell_of(prop.shape.mesh->triangles());
  if (prop.shape.kind != SHAPE_PLANE) return shell_of(render::tessellate(prop.shape));
  const auto far = static_cast<float>(length(world.center()) + 2 * length(world.size));
  const std::array<Vec3, 4> at = {{{-far, 0, -far}, {-far, 0, far}, {far, 0, far}, {far, 0, -far}}};
  return shell_of(std::array{Triangle{at[0], at[1], at[2]}, Triangle{at[0], at[2], at[3]}});
}

Affine transform_of(const Prop& prop, const Moment::Piece& piece) {
  if (prop.shape.mesh || prop.shape.kind == SHAPE_PLANE) return piece.transform;
  const Point full = prop.shape.extent().size();
  Point share = piece.shape.extent().size();
  for (int axis = 0; axis < 3; ++axis) share[axis] = std::max(share[axis] / full[axis], kSpeck);
  return piece.transform * Affine::scaling(share);
}

Viewpoint viewpoint_of(const Shot& shot, const World& world) {
  const double reach = length(world.size);
  const Point eye = shot.eye + Point(0, 0, world.dimensions == 2 ? reach : 0);
  return {{{shot.right, shot.up, -1.0 * shot.forward}, eye},
          0.01 * std::min(reach, shot.distance > 0 ? shot.distance : reach),
          20 * std::max(reach, shot.distance)};
}

}  // namespace shoal::core
