#include "core/geometry/distance_field.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/queries.hpp"
#include "core/geometry/tree.hpp"

namespace shoal::core {
namespace {

/// An approximate closest-point query on a BVH. The tolerance saves most of the work, because many
/// triangles are almost equally near from far away or from the center of a sphere.
class NearestSearch {
 public:
  NearestSearch(std::span<const Node> nodes, std::span<const Triangle> triangles, double cell)
      : nodes_(nodes), triangles_(triangles), cell_(cell) {}

  /// Each search starts from the triangle that the last one found.
  void run(const Point& from) {
    from_ = from;
    distance_ = HUGE_VAL;
    offer(nearest_);
    visit(0);
  }

  /// No triangle is nearer than this.
  [[nodiscard]] double bound() const { return bound_; }
  /// From the query point to a point on the surface.
  [[nodiscard]] Point way() const { return way_; }

 private:
  [[nodiscard]] double squared_distance_to(int node) const {
    const Point gap =
        from_ - min(max(from_, to_point(nodes_[node].low)), to_point(nodes_[node].high));
    return dot(gap, gap);
  }

  void offer(int index) {
    const Triangle& triangle = triangles_[index];
    const Point normal = to_point(triangle.normal);
    if (std::abs(dot(normal, to_point(triangle.a) - from_)) >= distance_) return;
    const scalar::Queries::Clearance clearance = queries_.clearance_of(
        {to_point(triangle.a), to_point(triangle.b), to_point(triangle.c), normal}, from_);
    if (clearance.distance >= distance_) return;
    nearest_ = index;
    distance_ = std::max(clearance.distance, 0.0);
    way_ = -distance_ * clearance.normal;
    bound_ = std::max(0.0, std::min(distance_ - 0.05 * cell_, 0.8 * distance_ + 0.25 * cell_));
  }

  void visit(int node) {
    if (nodes_[node].skip == node + 1) {
      for (int i = nodes_[node].first; i < nodes_[node + 1].first; ++i) offer(i);
      return;
    }
    std::pair near(squared_distance_to(node + 1), node + 1);
    std::pair far(squared_distance_to(nodes_[node + 1].skip), nodes_[node + 1].skip);
    if (far < near) std::swap(near, far);
    if (near.first < bound_ * bound_) visit(near.second);
    if (far.first < bound_ * bound_) visit(far.second);
  }

  std::span<const Node> nodes_;
  std::span<const Triangle> triangles_;
  double cell_;
  scalar::Queries queries_{};
  Point from_;
  Point way_;
  int nearest_ = 0;
  double distance_ = 0;
  double bound_ = 0;
};

word pack(double bound, const Point& way) {
  word cell = static_cast<word>(std::min(255.0, std::sqrt(bound) / FIELD_ROOT_STEP));
  if (greatest_part(abs(way)) >= 127 * FIELD_WAY_STEP) return cell;
  for (int axis = 0; axis < 3; ++axis) {
    cell |= static_cast<word>(way[axis] / FIELD_WAY_STEP + 128.5) << (8 * (axis + 1));
  }
  return cell;
}

Point counts_for(const Point& size, double cell) {
  const auto count = [&](double side) { return std::max(1.0, std::ceil(side / cell)); };
  return {count(size.x), count(size.y), count(size.z)};
}

double volume_of(const Point& size) { return size.x * size.y * size.z; }

}  // namespace

DistanceField measure_field(std::span<const Node> nodes, std::span<const Triangle> triangles,
                            const Workers& workers) {
  const Extent extent = extent_of(nodes.front());
  const double most_cells = std::clamp(8.0 * static_cast<double>(triangles.size()), 0x1p12, 0x1p19);
  // Keep cells well above the rounding error of the coordinates.
  double cell = std::max(
      {greatest_part(extent.size()) / 1024, 1e-5 * greatest_part(abs(extent.center())), 1e-15});
  while (volume_of(counts_for(extent.size(), cell)) > most_cells) cell *= 1.02;
  const Point counts = counts_for(extent.size(), cell);

  DistanceField field{.low = to_vec3(extent.center() - (cell / 2) * counts),
                      .counts = to_vec3(counts),
                      .cell_size = static_cast<float>(cell),
                      .cells = std::vector<word>(static_cast<std::size_t>(volume_of(counts)))};
  const auto width = static_cast<std::size_t>(counts.x);
  const auto height = static_cast<std::size_t>(counts.y);
  const double size = field.cell_size;
  workers.for_each(field.cells.size() / width, 16, [&](std::size_t row) {
    NearestSearch search(nodes, triangles, size);
    const std::size_t z = row / height;
    for (std::size_t x = 0; x < width; ++x) {
      const Point at(static_cast<double>(x), static_cast<double>(row % height),
                     static_cast<double>(z));
      search.run(add_scaled(to_point(field.low), size, at + Point(0.5)));
      field.cells[row * width + x] = pack(search.bound() / size, (1 / size) * search.way());
    }
  });
  return field;
}

}  // namespace shoal::core
