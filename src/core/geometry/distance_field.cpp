#include "core/geometry/distance_field.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/bvh.hpp"
#include "core/geometry/queries.hpp"

namespace shoal::core {
namespace {

/// An approximate closest-point query on a BVH. The tolerance saves most of the work, because many
/// triangles are almost equally near from far away or from the center of a sphere.
class ClosestPointSearch {
 public:
  ClosestPointSearch(std::span<const BvhNode> nodes, std::span<const Triangle> triangles,
                     double cell)
      : nodes_(nodes), triangles_(triangles), cell_(cell) {}

  /// Each search starts from the triangle that the last one found.
  void run(const Vec3d& from) {
    from_ = from;
    distance_ = HUGE_VAL;
    test_triangle(nearest_);
    visit(0);
  }

  /// No triangle is nearer than this.
  [[nodiscard]] double bound() const { return bound_; }
  /// From the query point to a point on the surface.
  [[nodiscard]] Vec3d offset() const { return offset_; }

 private:
  [[nodiscard]] double squared_distance_to(int node) const {
    const Vec3d gap =
        from_ - min(max(from_, to_vec3d(nodes_[node].low)), to_vec3d(nodes_[node].high));
    return dot(gap, gap);
  }

  [[gnu::flatten]] void test_triangle(int index) {
    const Triangle& triangle = triangles_[index];
    const Vec3d normal = to_vec3d(triangle.normal);
    if (std::abs(dot(normal, to_vec3d(triangle.a) - from_)) >= distance_) return;
    const scalar::Queries::Clearance clearance = queries_.clearance_of(
        {to_vec3d(triangle.a), to_vec3d(triangle.b), to_vec3d(triangle.c), normal}, from_, FAR);
    if (clearance.distance >= distance_) return;
    nearest_ = index;
    distance_ = std::max(clearance.distance, 0.0);
    offset_ = -distance_ * clearance.normal;
    bound_ = std::max(0.0, std::min(distance_ - 0.05 * cell_, 0.8 * distance_ + 0.25 * cell_));
  }

  void visit(int node) {
    if (nodes_[node].skip == node + 1) {
      for (int i = nodes_[node].first; i < nodes_[node + 1].first; ++i) test_triangle(i);
      return;
    }
    std::pair near(squared_distance_to(node + 1), node + 1);
    std::pair far(squared_distance_to(nodes_[node + 1].skip), nodes_[node + 1].skip);
    if (far < near) std::swap(near, far);
    if (near.first < bound_ * bound_) visit(near.second);
    if (far.first < bound_ * bound_) visit(far.second);
  }

  std::span<const BvhNode> nodes_;
  std::span<const Triangle> triangles_;
  double cell_;
  scalar::Queries queries_{};
  Vec3d from_;
  Vec3d offset_;
  int nearest_ = 0;
  double distance_ = 0;
  double bound_ = 0;
};

word pack_cell(double bound, const Vec3d& offset) {
  word cell = static_cast<word>(std::min(255.0, std::sqrt(bound) / FIELD_ROOT_STEP));
  if (max_component(abs(offset)) >= 127 * FIELD_OFFSET_STEP) return cell;
  for (int axis = 0; axis < 3; ++axis) {
    cell |= static_cast<word>(offset[axis] / FIELD_OFFSET_STEP + 128.5) << (8 * (axis + 1));
  }
  return cell;
}

Vec3d counts_for(const Vec3d& size, double cell) {
  const auto count = [&](double side) { return std::max(1.0, std::ceil(side / cell)); };
  return {count(size.x), count(size.y), count(size.z)};
}

double volume_of(const Vec3d& size) { return size.x * size.y * size.z; }

}  // namespace

DistanceField build_distance_field(std::span<const BvhNode> nodes,
                                   std::span<const Triangle> triangles, const ThreadPool& workers) {
  const Aabb bounds = node_bounds(nodes.front());
  const double max_cells = std::clamp(8.0 * static_cast<double>(triangles.size()), 0x1p12, 0x1p19);
  // Keep cells well above the rounding error of the coordinates.
  double cell = std::max(
      {max_component(bounds.size()) / 1024, 1e-5 * max_component(abs(bounds.center())), 1e-15});
  while (volume_of(counts_for(bounds.size(), cell)) > max_cells) cell *= 1.02;
  const Vec3d counts = counts_for(bounds.size(), cell);

  DistanceField field{.low = to_vec3(bounds.center() - (cell / 2) * counts),
                      .counts = to_vec3(counts),
                      .cell_size = static_cast<float>(cell),
                      .cells = std::vector<word>(static_cast<std::size_t>(volume_of(counts)))};
  const auto width = static_cast<std::size_t>(counts.x);
  const auto height = static_cast<std::size_t>(counts.y);
  const double size = field.cell_size;
  workers.for_each(field.cells.size() / width, 16, [&](std::size_t row) {
    ClosestPointSearch search(nodes, triangles, size);
    const std::size_t z = row / height;
    for (std::size_t x = 0; x < width; ++x) {
      const Vec3d at(static_cast<double>(x), static_cast<double>(row % height),
                     static_cast<double>(z));
      search.run(add_scaled(to_vec3d(field.low), size, at + Vec3d(0.5)));
      field.cells[row * width + x] = pack_cell(search.bound() / size, (1 / size) * search.offset());
    }
  });
  return field;
}

}  // namespace shoal::core
