#include "core/geometry/surface_sampler.hpp"

#include <algorithm>

namespace shoal::core {

Vec3d sample_triangle(const Triangle& triangle, Random& random) {
  const double u = random.uniform();
  const double v = random.uniform();
  const auto [low, high] = std::minmax(u, v);
  return low * to_vec3d(triangle.a) + (high - low) * to_vec3d(triangle.b) +
         (1 - high) * to_vec3d(triangle.c);
}

SurfaceSampler::SurfaceSampler(std::shared_ptr<const Mesh> mesh, const Affine& transform)
    : mesh_(std::move(mesh)), transform_(transform) {
  double total = 0;
  for (const Triangle& triangle : mesh_->triangles()) {
    const Vec3d a = to_vec3d(triangle.a);
    total += length(cross(to_vec3d(triangle.b) - a, to_vec3d(triangle.c) - a)) / 2;
    cumulative_areas_.push_back(total);
  }
}

SurfacePoint SurfaceSampler::sample(Random& random) const {
  const double area = random.uniform() * cumulative_areas_.back();
  const Triangle& triangle =
      mesh_->triangles()[std::upper_bound(cumulative_areas_.begin(), cumulative_areas_.end() - 1,
                                          area) -
                         cumulative_areas_.begin()];
  const Vec3d position = sample_triangle(triangle, random);
  return {transform_(position), transform_.transform_vector(to_vec3d(triangle.normal))};
}

}  // namespace shoal::core
