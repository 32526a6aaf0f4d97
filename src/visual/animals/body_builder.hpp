#pragma once

#include <functional>
#include <span>
#include <vector>

#include "visual/mesh/figure.hpp"

namespace shoal::core {

/// The agent's color, shaded towards black (-1) or white (1).
Figure::Paint shaded(double shade);

/// `steps` + 1 numbers, evenly from 0 to `last`.
std::vector<double> evenly(int steps, double last = 1);

/// A cross-section of a body: an ellipse at `z`.
struct Rib {
  double z;
  double y;
  double half_width;
  double half_height;
};

/// A thin sheet from a line on the body out to an edge of two straight parts.
struct Fin {
  std::array<Point, 2> root;
  std::array<Point, 3> edge;
};

/// Makes a figure from sheets, one level at a time.
class BodyBuilder {
 public:
  /// Of a row and a column, at a phase.
  using Place = std::function<Point(double, double, double)>;
  /// Of a row and a column.
  using Painter = std::function<Figure::Paint(double, double)>;

  explicit BodyBuilder(std::size_t poses) { figure_.poses.resize(poses); }

  void start_level(std::size_t level) { level_ = level; }

  /// Neighbors that coincide are joined. If `is_tube`, the last column is the first again, and
  /// only the outside is seen.
  void add_sheet(std::span<const double> rows, std::span<const double> columns, const Place& place,
                 const Painter& paint, bool is_tube = false);
  /// A smooth body through its ribs. Rows count ribs, and `paint` is given z and the height from
  /// -1 at the belly to 1 at the back.
  void add_body(std::span<const Rib> ribs, std::span<const double> rows, int sides,
                const Painter& paint);
  /// One off the middle gets its mirror image too. At the finest level it shows its rays.
  void add_fin(const Fin& fin, double shade);
  /// A pair, at `center` and its mirror image.
  void add_eyes(const Point& center, double radius, Color iris);

  [[nodiscard]] Figure finish();

 private:
  Figure figure_;
  std::array<std::vector<std::uint32_t>, Figure::kLevels> backs_;  ///< of the sheets with two sides
  std::size_t level_ = 0;
};

}  // namespace shoal::core
