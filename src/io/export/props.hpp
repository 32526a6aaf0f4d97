#pragma once

#include <string>
#include <vector>

#include "io/export/moment.hpp"

namespace shoal::core {

/// A visible obstacle's shape and color.
struct Prop {
  std::string name;
  Shape shape;
  Color color;
};

/// `instances` may come from any frame. Shapes start at a minimal size, for `grow_to_fit` to
/// enlarge.
std::vector<Prop> props_of(const Scene& scene, const std::vector<Standing>& set);
void grow_to_fit(Prop& prop, const Moment::Piece& piece);

/// An indexed triangle mesh whose normals are smooth except across creases.
struct Shell {
  std::vector<Figure::Vertex> vertices;
  std::vector<std::uint32_t> corners;
};

Shell shell_of(std::span<const Triangle> triangles);
/// In the obstacle's local space. A plane becomes a square much wider than the world.
Shell shell_of(const Prop& prop, const World& world);

/// The local-to-world transform of that mesh, scaled down to the bounds of the pose's shape.
Affine transform_of(const Prop& prop, const Moment::Piece& piece);

/// A camera in the usual interchange form: looking down local -z, with near and far clip planes.
struct Viewpoint {
  Affine place;
  double near;
  double far;
};

Viewpoint viewpoint_of(const Shot& shot, const World& world);

}  // namespace shoal::core
