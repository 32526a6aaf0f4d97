#include "visual/baking/forward_axis.hpp"

#include <algorithm>

#include "visual/baking/mesh_sampling.hpp"

namespace shoal::visual {
namespace {

/// Points spread evenly over a surface. They are dense enough to resolve a small bird's head and
/// tail between its wings.
class SurfacePoints {
 public:
  SurfacePoints(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles) {
    for (const MeshSample& sample : sample_by_area(positions, triangles, kCount)) {
      points_.push_back(sample.position);
      centroid_ = add_scaled(centroid_, 1.0 / kCount, sample.position);
    }
    spacing_ = std::sqrt(surface_area(positions, triangles) / kCount);
  }

  /// The RMS distance from the surface to its reflection along `axis` about the center of its
  /// bounds, in sample spacings. The first spacing is not counted, so that a symmetric surface
  /// scores nearly 0.
  [[nodiscard]] double asymmetry(const Aabb& bounds, const Vec3d& axis) const {
    constexpr std::size_t kStride = 29;
    double sum = 0;
    for (std::size_t k = 0; k < points_.size(); k += kStride) {
      const Vec3d image =
          add_scaled(points_[k], -2 * dot(points_[k] - bounds.center(), axis), axis);
      double nearest = HUGE_VAL;
      for (const Vec3d& point : points_)
        nearest = std::min(nearest, dot(point - image, point - image));
      sum += std::pow(std::max(std::sqrt(nearest) / spacing_ - 1, 0.0), 2);
    }
    return std::sqrt(sum * kStride / kCount);
  }

  /// Positive if the surface is broader, along `across`, towards the positive end of `along`.
  [[nodiscard]] double lead(const Aabb& bounds, const Vec3d& along, const Vec3d& across) const {
    const double min_breadth = kMinThickness * max_component(bounds.size());
    double sum = 0;
    for (const Vec3d& point : points_) {
      sum += (min_breadth + std::abs(dot(point - centroid_, across))) *
             dot(point - bounds.center(), along);
    }
    return sum;
  }

 private:
  static constexpr std::size_t kCount = 16'000;

  std::vector<Vec3d> points_;
  Vec3d centroid_;
  double spacing_ = 0;
};

}  // namespace

bool is_flat_along(const Aabb& bounds, const Vec3d& axis) {
  return dot(bounds.size(), abs(axis)) <= kMinThickness * max_component(bounds.size());
}

// Most models face the front, as glTF specifies. One that is symmetric from front to back, but not
// from left to right, stands side-on. Its nose is then at its broader end.
Vec3d find_forward_axis(std::span<const Vec3> positions, std::span<const std::uint32_t> triangles,
                        const Aabb& bounds, const Vec3d& up) {
  constexpr double kAsymmetryRatio = 1.25;
  constexpr double kSamplingNoise = 0.15;
  const Vec3d front = std::abs(up.z) > 0.5 ? Vec3d(0, -up.z, 0) : Vec3d(0, 0, 1);
  const Vec3d side = abs(cross(up, front));
  const SurfacePoints surface(positions, triangles);
  const bool is_side_on = is_flat_along(bounds, front) ||
                          surface.asymmetry(bounds, side) >
                              kAsymmetryRatio * surface.asymmetry(bounds, front) + kSamplingNoise;
  if (!is_side_on) return front;
  return surface.lead(bounds, side, front) < 0 ? -1.0 * side : side;
}

}  // namespace shoal::visual
