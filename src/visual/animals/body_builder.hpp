#pragma once

#include <functional>
#include <span>
#include <vector>

#include "visual/mesh/animated_mesh.hpp"

namespace shoal::visual {

/// Attributes that show the agent's color, shaded towards black (-1) or white (1).
AnimatedMesh::VertexAttributes shaded_tint(double shade);

/// `steps` + 1 numbers from 0 to `last`.
std::vector<double> evenly_spaced(int steps, double last = 1);

/// An ellipse in the plane at `z`.
struct CrossSection {
  double z;
  double y;
  double half_width;
  double half_height;
};

/// A thin sheet from a line on the body out to an edge of two segments.
struct Fin {
  std::array<Vec3d, 2> root;
  std::array<Vec3d, 3> edge;
};

/// Builds an `AnimatedMesh` from parametric patches, one LOD at a time.
class BodyBuilder {
 public:
  /// Takes a row, a column and a phase.
  using PositionFn = std::function<Vec3d(double, double, double)>;
  /// Takes a row and a column.
  using AttributesFn = std::function<AnimatedMesh::VertexAttributes(double, double)>;

  explicit BodyBuilder(std::size_t poses) { mesh_.poses.resize(poses); }

  void start_lod(std::size_t lod) { lod_ = lod; }

  /// Adds a grid of quads, merging adjacent vertices of a row that coincide. If `is_tube`, the last
  /// column wraps to the first and the patch is one-sided.
  void add_patch(std::span<const double> rows, std::span<const double> columns,
                 const PositionFn& position, const AttributesFn& attributes, bool is_tube = false);
  /// Lofts a smooth body through the sections. `rows` are fractional section indices. `attributes`
  /// is given z, and the height from -1 at the belly to 1 at the back.
  void add_body(std::span<const CrossSection> sections, std::span<const double> rows, int sides,
                const AttributesFn& attributes);
  /// A fin off the midplane is mirrored. The finest LOD shows its rays.
  void add_fin(const Fin& fin, double shade);
  /// Adds an eye at `center`, and its mirror image.
  void add_eyes(const Vec3d& center, double radius, Color iris);

  [[nodiscard]] AnimatedMesh finish();

 private:
  AnimatedMesh mesh_;
  std::array<std::vector<std::uint32_t>, AnimatedMesh::kLodCount>
      back_faces_;  ///< of two-sided patches
  std::size_t lod_ = 0;
};

}  // namespace shoal::visual
