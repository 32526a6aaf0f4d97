#pragma once

#include <functional>
#include <span>
#include <vector>

#include "visual/mesh/figure.hpp"

namespace shoal::core {

/// Attributes that show the agent's color, shaded towards black (-1) or white (1).
Figure::Paint shaded(double shade);

/// `steps` + 1 numbers from 0 to `last`.
std::vector<double> evenly(int steps, double last = 1);

/// An ellipse in the plane at `z`.
struct Rib {
  double z;
  double y;
  double half_width;
  double half_height;
};

/// A thin sheet from a line on the body out to an edge of two segments.
struct Fin {
  std::array<Point, 2> root;
  std::array<Point, 3> edge;
};

/// Builds an `AnimatedMesh` from parametric patches, one LOD at a time.
class BodyBuilder {
 public:
  /// Takes a row, a column and a phase.
  using Place = std::function<Point(double, double, double)>;
  /// Takes a row and a column.
  using Painter = std::function<Figure::Paint(double, double)>;

  explicit BodyBuilder(std::size_t poses) { figure_.poses.resize(poses); }

  void start_level(std::size_t level) { level_ = level; }

  /// Adds a grid of quads, merging adjacent vertices of a row that coincide. If `is_tube`, the last
  /// column wraps to the first and the patch is one-sided.
  void add_sheet(std::span<const double> rows, std::span<const double> columns, const Place& place,
                 const Painter& paint, bool is_tube = false);
  /// Lofts a smooth body through the sections. `rows` are fractional section indices. `attributes`
  /// is given z, and the height from -1 at the belly to 1 at the back.
  void add_body(std::span<const Rib> ribs, std::span<const double> rows, int sides,
                const Painter& paint);
  /// A fin off the midplane is mirrored. The finest LOD shows its rays.
  void add_fin(const Fin& fin, double shade);
  /// Adds an eye at `center`, and its mirror image.
  void add_eyes(const Point& center, double radius, Color iris);

  [[nodiscard]] Figure finish();

 private:
  Figure figure_;
  std::array<std::vector<std::uint32_t>, Figure::kLevels> backs_;  ///< of two-sided patches
  std::size_t level_ = 0;
};

}  // namespace shoal::core
