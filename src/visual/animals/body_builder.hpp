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

/// Smoothstep, from 0 at `from` to 1 at `to`.
double eased(double x, double from, double to);

/// A foot's offset in a walk whose stride is 0.6: it pushes back for half the cycle, and then
/// swings forward at a height of up to `lift`.
Vec3d footstep(double phase, double lift);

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

/// One pose of one clip.
struct Moment {
  ClipKind clip = kFlyClip;
  double phase = 0;
};

/// Builds an `AnimatedMesh` from parametric patches, one LOD at a time.
class BodyBuilder {
 public:
  /// Takes a row, a column and the pose.
  using PositionFn = std::function<Vec3d(double, double, Moment)>;
  /// Takes a row and a column.
  using AttributesFn = std::function<AnimatedMesh::VertexAttributes(double, double)>;

  explicit BodyBuilder(std::size_t poses) { mesh_.poses.resize(poses); }

  /// Call before adding anything. See `AnimatedMesh::Clip`.
  void add_clip(ClipKind kind, std::size_t poses, double seconds) {
    mesh_.other_clips[kind] = {AnimatedMesh::Poses(poses), seconds};
  }
  void start_lod(std::size_t lod) { lod_ = lod; }
  /// Applies to the points of all that is added from now on.
  void set_deformation(std::function<Vec3d(const Vec3d&, Moment)> deformation) {
    deformation_ = std::move(deformation);
  }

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
  /// A tube through `joints` of a pose, with a radius at each, and its mirror image. The second
  /// argument of `joints` is 1 on the left and -1 on the right. No part may lie along `across`.
  void add_limbs(const std::function<std::vector<Vec3d>(Moment, double)>& joints,
                 std::span<const double> radii, const Vec3d& across, int sides,
                 AnimatedMesh::VertexAttributes attributes);
  /// Adds an eye at `center`, and its mirror image.
  void add_eyes(const Vec3d& center, double radius, Color iris);

  [[nodiscard]] AnimatedMesh finish();

 private:
  void add_vertex(const PositionFn& position, double row, double column);

  AnimatedMesh mesh_;
  std::function<Vec3d(const Vec3d&, Moment)> deformation_;
  std::array<std::vector<std::uint32_t>, AnimatedMesh::kLodCount>
      back_faces_;  ///< of two-sided patches
  std::size_t lod_ = 0;
};

}  // namespace shoal::visual
