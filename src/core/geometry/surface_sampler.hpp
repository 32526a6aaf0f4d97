#pragma once

#include <memory>
#include <vector>

#include "core/base/math/random.hpp"
#include "core/geometry/mesh.hpp"
#include "core/geometry/transform.hpp"

namespace shoal::core {

/// A sampled position, and the outward direction there.
struct SurfacePoint {
  Vec3d position;
  Vec3d outward;  ///< not normalized; zero if undefined
};

Vec3d sample_triangle(const Triangle& triangle, Random& random);

/// Samples points uniformly by area on the surface of a mesh.
class SurfaceSampler {
 public:
  /// Any scale in `transform` must be uniform.
  SurfaceSampler(std::shared_ptr<const Mesh> mesh, const Affine& transform);

  [[nodiscard]] SurfacePoint sample(Random& random) const;

 private:
  std::shared_ptr<const Mesh> mesh_;
  Affine transform_;
  std::vector<double> cumulative_areas_;  ///< an inclusive prefix sum over the triangles
};

}  // namespace shoal::core
