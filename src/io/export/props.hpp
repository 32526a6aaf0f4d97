#pragma once

#include <string>
#include <vector>

#include "io/export/moment.hpp"

namespace shoal::core {

/// An obstacle that shows.
struct Prop {
  std::string name;
  Shape shape;
  Color color;
};

/// `set` is the scene's obstacles at any time. Shapes come as specks, for `grow_to_fit`.
std::vector<Prop> props_of(const Scene& scene, const std::vector<Standing>& set);
void grow_to_fit(Prop& prop, const Moment::Piece& piece);

/// Triangles whose normals are smooth except across a crease.
struct Shell {
  std::vector<Figure::Vertex> vertices;
  std::vector<std::uint32_t> corners;
};

Shell shell_of(std::span<const Triangle> triangles);
/// In its own space. A plane becomes a square that is much wider than the world.
Shell shell_of(const Prop& prop, const World& world);

/// Takes those triangles to where the piece stands. A smaller shape is squeezed to its bounds.
Affine transform_of(const Prop& prop, const Moment::Piece& piece);

/// A shot as other programs want it: a camera that looks down its own -z, with limits to its depth.
struct Viewpoint {
  Affine place;
  double near;
  double far;
};

Viewpoint viewpoint_of(const Shot& shot, const World& world);

}  // namespace shoal::core
