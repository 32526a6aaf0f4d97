#include "core/sim/measure/nearest_distance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/model/state/frame.hpp"

namespace shoal::core {
namespace {

constexpr std::array kAxes = {&Vec3::x, &Vec3::y, &Vec3::z};

/// An implicit k-d tree (Bentley 1975): the median point of each range splits the rest.
class KdTree {
 public:
  KdTree(std::vector<Vec3> points, const ThreadPool& workers)
      : points_(std::move(points)), split_axis_(points_.size()) {
    build({0, points_.size()}, workers);
  }

  [[nodiscard]] const std::vector<Vec3>& points() const { return points_; }

  /// Lowers `best` to the squared distance from `from` to the nearest point other than `skip`.
  void search(IndexRange range, const Vec3d& from, std::size_t skip, double& best) const {
    const auto visit = [&](std::size_t i) {
      const Vec3d offset = to_vec3d(points_[i]) - from;
      if (i != skip) best = std::min(best, dot(offset, offset));
    };
    while (range.size() > kLeafSize) {
      const std::size_t middle = range.begin + range.size() / 2;
      const int axis = split_axis_[middle];
      const double across = from[axis] - points_[middle].*kAxes[axis];
      const IndexRange below{range.begin, middle};
      const IndexRange above{middle + 1, range.end};
      visit(middle);
      search(across < 0 ? below : above, from, skip, best);
      if (across * across >= best) return;
      range = across < 0 ? above : below;
    }
    for (std::size_t i = range.begin; i < range.end; ++i) visit(i);
  }

 private:
  static constexpr std::size_t kLeafSize = 12;

  void build(IndexRange range, const ThreadPool& workers) {
    if (range.size() <= kLeafSize) return;
    Vec3* first = points_.data() + range.begin;
    std::array<float, 3> widths{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto [low, high] =
          std::ranges::minmax_element(first, first + range.size(), {}, kAxes[axis]);
      widths[axis] = high->*kAxes[axis] - low->*kAxes[axis];
    }
    const auto axis = static_cast<std::uint8_t>(std::ranges::max_element(widths) - widths.begin());
    const std::size_t middle = range.begin + range.size() / 2;
    std::ranges::nth_element(first, points_.data() + middle, first + range.size(), {}, kAxes[axis]);
    split_axis_[middle] = axis;

    const std::array<IndexRange, 2> halves = {{{range.begin, middle}, {middle + 1, range.end}}};
    workers.for_each(2, range.size() > kLightGrain ? 1 : 2,
                     [&](std::size_t half) { build(halves[half], workers); });
  }

  std::vector<Vec3> points_;
  std::vector<std::uint8_t> split_axis_;
};

double nearest_distance(const KdTree& tree, std::size_t i, const World& world) {
  const IndexRange all{0, tree.points().size()};
  const Vec3d origin = to_vec3d(tree.points()[i]);
  double best = std::numeric_limits<double>::infinity();
  tree.search(all, origin, i, best);
  if (world.boundary != Boundary::kWrap) return std::sqrt(best);

  // A nearer point could lie across the nearer periodic face on each axis, or across several.
  const Vec3d center = world.center();
  for (unsigned faces = 1; faces < (1U << world.dimensions); ++faces) {
    Vec3d image = origin;
    Vec3d gap;
    for (int axis = 0; axis < world.dimensions; ++axis) {
      if (((faces >> axis) & 1U) == 0) continue;
      image[axis] += origin[axis] < center[axis] ? world.size[axis] : -world.size[axis];
      gap[axis] = world.size[axis] / 2 - std::abs(origin[axis] - center[axis]);
    }
    if (dot(gap, gap) < best) tree.search(all, image, i, best);
  }
  return std::sqrt(best);
}

}  // namespace

double mean_nearest_distance(std::vector<Vec3> points, const World& world,
                             const ThreadPool& workers) {
  if (points.size() < 2) return 0;
  const KdTree tree(std::move(points), workers);
  std::vector<double> distances(tree.points().size());
  workers.for_each(distances.size(), 1024,
                   [&](std::size_t i) { distances[i] = nearest_distance(tree, i, world); });
  return std::accumulate(distances.begin(), distances.end(), 0.0) /
         static_cast<double>(distances.size());
}

}  // namespace shoal::core
