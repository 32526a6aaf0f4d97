#include "core/sim/measure/nearest.hpp"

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
  KdTree(std::vector<Vec3> points, const Workers& workers)
      : points_(std::move(points)), split_axis_(points_.size()) {
    build({0, points_.size()}, workers);
  }

  [[nodiscard]] const std::vector<Vec3>& points() const { return points_; }

  /// Lowers `best` to the squared distance from `from` to the nearest point other than `skip`.
  void search(Span span, const Point& from, std::size_t skip, double& best) const {
    const auto visit = [&](std::size_t i) {
      const Point offset = to_point(points_[i]) - from;
      if (i != skip) best = std::min(best, dot(offset, offset));
    };
    while (span.size() > kLeaf) {
      const std::size_t middle = span.begin + span.size() / 2;
      const int axis = split_axis_[middle];
      const double across = from[axis] - points_[middle].*kAxes[axis];
      const Span below{span.begin, middle};
      const Span above{middle + 1, span.end};
      visit(middle);
      search(across < 0 ? below : above, from, skip, best);
      if (across * across >= best) return;
      span = across < 0 ? above : below;
    }
    for (std::size_t i = span.begin; i < span.end; ++i) visit(i);
  }

 private:
  static constexpr std::size_t kLeaf = 12;

  void build(Span span, const Workers& workers) {
    if (span.size() <= kLeaf) return;
    Vec3* first = points_.data() + span.begin;
    std::array<float, 3> widths{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto [low, high] =
          std::ranges::minmax_element(first, first + span.size(), {}, kAxes[axis]);
      widths[axis] = high->*kAxes[axis] - low->*kAxes[axis];
    }
    const auto axis = static_cast<std::uint8_t>(std::ranges::max_element(widths) - widths.begin());
    const std::size_t middle = span.begin + span.size() / 2;
    std::ranges::nth_element(first, points_.data() + middle, first + span.size(), {}, kAxes[axis]);
    split_axis_[middle] = axis;

    const std::array<Span, 2> halves = {{{span.begin, middle}, {middle + 1, span.end}}};
    workers.for_each(2, span.size() > kLightGrain ? 1 : 2,
                     [&](std::size_t half) { build(halves[half], workers); });
  }

  std::vector<Vec3> points_;
  std::vector<std::uint8_t> split_axis_;
};

double nearest_distance(const KdTree& tree, std::size_t i, const World& world) {
  const Span all{0, tree.points().size()};
  const Point home = to_point(tree.points()[i]);
  double best = std::numeric_limits<double>::infinity();
  tree.search(all, home, i, best);
  if (world.boundary != Boundary::kWrap) return std::sqrt(best);

  // A nearer point could lie across the nearer periodic face on each axis, or across several.
  const Point center = world.center();
  for (unsigned faces = 1; faces < (1U << world.dimensions); ++faces) {
    Point image = home;
    Point gap;
    for (int axis = 0; axis < world.dimensions; ++axis) {
      if (((faces >> axis) & 1U) == 0) continue;
      image[axis] += home[axis] < center[axis] ? world.size[axis] : -world.size[axis];
      gap[axis] = world.size[axis] / 2 - std::abs(home[axis] - center[axis]);
    }
    if (dot(gap, gap) < best) tree.search(all, image, i, best);
  }
  return std::sqrt(best);
}

}  // namespace

double mean_nearest_distance(std::vector<Vec3> points, const World& world, const Workers& workers) {
  if (points.size() < 2) return 0;
  const KdTree tree(std::move(points), workers);
  std::vector<double> distances(tree.points().size());
  workers.for_each(distances.size(), 1024,
                   [&](std::size_t i) { distances[i] = nearest_distance(tree, i, world); });
  return std::accumulate(distances.begin(), distances.end(), 0.0) /
         static_cast<double>(distances.size());
}

}  // namespace shoal::core
