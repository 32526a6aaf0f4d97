#include "core/geometry/scatter.hpp"

#include <algorithm>

namespace shoal::core {

Scatter::Scatter(std::shared_ptr<const Mesh> mesh, const Affine& transform)
    : mesh_(std::move(mesh)), transform_(transform) {
  double total = 0;
  for (const Triangle& triangle : mesh_->triangles()) {
    const Point a = to_point(triangle.a);
    total += length(cross(to_point(triangle.b) - a, to_point(triangle.c) - a)) / 2;
    areas_.push_back(total);
  }
}

Spot Scatter::draw(Random& random) const {
  const double area = random.fraction() * areas_.back();
  const Triangle& triangle =
      mesh_->triangles()[std::upper_bound(areas_.begin(), areas_.end() - 1, area) - areas_.begin()];
  const double u = random.fraction();
  const double v = random.fraction();
  const auto [low, high] = std::minmax(u, v);
  const Point place = low * to_point(triangle.a) + (high - low) * to_point(triangle.b) +
                      (1 - high) * to_point(triangle.c);
  return {transform_(place), transform_.along(to_point(triangle.normal))};
}

}  // namespace shoal::core
