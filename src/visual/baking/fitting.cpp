#include "visual/baking/fitting.hpp"

#include <algorithm>

#include "visual/baking/surface.hpp"
#include "core/base/error.hpp"
#include "core/geometry/transform.hpp"

namespace shoal::core {
namespace {

/// A mesh is flat along an axis if it is thinner than this fraction of its largest dimension.
constexpr double kThinnest = 1e-3;

std::vector<Vec3> mean_pose(const Figure& figure) {
  std::vector<Vec3> mean(figure.paints.size());
  for (std::size_t i = 0; i < mean.size(); ++i) {
    Point sum;
    for (const auto& pose : figure.poses) sum = sum + to_point(pose[i].position);
    mean[i] = to_vec3((1.0 / figure.poses.size()) * sum);
  }
  return mean;
}

/// The mean of the poses' bounding boxes.
Extent mean_extent(const Figure& figure) {
  Extent mean{Point(0), Point(0)};
  const double share = 1.0 / figure.poses.size();
  for (const std::vector<Figure::Vertex>& pose : figure.poses) {
    Extent extent;
    for (const Figure::Vertex& vertex : pose) extent.include(to_point(vertex.position));
    mean = {add_scaled(mean.low, share, extent.low), add_scaled(mean.high, share, extent.high)};
  }
  return mean;
}

double size_along(const Extent& extent, const Point& axis) { return dot(extent.size(), abs(axis)); }

bool is_flat_along(const Extent& extent, const Point& axis) {
  return size_along(extent, axis) <= kThinnest * greatest_part(extent.size());
}

/// The mean distance from the surface to its own reflection along `axis`.
double asymmetry(const std::vector<Point>& surface, const Point& middle, const Point& axis) {
  double sum = 0;
  for (const Point& point : surface) {
    const Point image = add_scaled(point, -2 * dot(point - middle, axis), axis);
    double nearest = HUGE_VAL;
    for (const Point& other : surface)
      nearest = std::min(nearest, dot(other - image, other - image));
    sum += std::sqrt(nearest);
  }
  return sum / surface.size();
}

/// Most models face the front, as glTF specifies. One that is symmetric from front to back, but not
/// from left to right, stands side-on. Its nose is then at its broader end.
Point guess_forward(const Figure& figure, const Extent& extent, const Point& up) {
  constexpr std::size_t kSpots = 2000;
  constexpr double kClearly = 1.5;
  const Point front = std::abs(up.z) > 0.5 ? Point(0, -up.z, 0) : Point(0, 0, 1);
  const Point side = abs(cross(up, front));

  const std::vector<Vec3> places = mean_pose(figure);
  std::vector<Point> surface;
  for (const Spot& spot : scatter(places, figure.levels[0], kSpots)) surface.push_back(spot.place);
  Point middle;
  for (const Point& point : surface) middle = add_scaled(middle, 1.0 / surface.size(), point);
  const bool is_side_on =
      is_flat_along(extent, front) ||
      asymmetry(surface, middle, side) > kClearly * asymmetry(surface, middle, front);
  if (!is_side_on) return front;

  const double least_breadth = kThinnest * greatest_part(extent.size());
  double lead = 0;
  for (const Point& point : surface) {
    lead +=
        (least_breadth + std::abs(dot(point - middle, front))) * dot(point - extent.center(), side);
  }
  return lead < 0 ? -1.0 * side : side;
}

Point choose_up(const FigureSource& source, const Point& files_up) {
  const Point up = source.up.value_or(files_up);
  if (!source.forward || std::abs(dot(*source.forward, up)) < 0.5) return up;
  if (source.up) {
    refuse(source.file.string(), "its forward and up are along the same axis; change one of them");
  }
  return std::abs(up.y) > 0.5 ? Point(0, 0, 1) : Point(0, 1, 0);
}

}  // namespace

void hold_in_place(Figure& figure, const Point& drift) {
  for (std::size_t k = 0; k < figure.poses.size(); ++k) {
    const Point travel = (static_cast<double>(k) / figure.poses.size()) * drift;
    for (auto& [position, normal] : figure.poses[k])
      position = to_vec3(to_point(position) - travel);
  }
}

void fit(Figure& figure, const FigureSource& source, const Point& files_up) {
  const Extent extent = mean_extent(figure);
  const Point up = choose_up(source, files_up);
  const Point forward = source.forward ? *source.forward : guess_forward(figure, extent, up);
  if (is_flat_along(extent, forward)) {
    refuse(source.file.string(), "has no length from nose to tail; name another axis as forward");
  }
  const Affine turn = Affine{{cross(up, forward), up, forward}}.inverse();
  const double scale = 1 / size_along(extent, forward);
  for (std::vector<Figure::Vertex>& pose : figure.poses) {
    for (auto& [position, normal] : pose) {
      position = to_vec3(scale * turn.along(to_point(position) - extent.center()));
      normal = to_vec3(turn.along(to_point(normal)));
    }
  }
}

}  // namespace shoal::core
