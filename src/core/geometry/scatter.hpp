#pragma once

#include <memory>
#include <vector>

#include "core/base/math/random.hpp"
#include "core/geometry/mesh.hpp"
#include "core/geometry/transform.hpp"

namespace shoal::core {

struct Spot {
  Point place;
  Point outward;  ///< of any length; zero where no way is out
};

/// Draws places evenly over the surface of a mesh.
class Scatter {
 public:
  /// `transform` turns the mesh, and scales it alike on all axes.
  Scatter(std::shared_ptr<const Mesh> mesh, const Affine& transform);

  [[nodiscard]] Spot draw(Random& random) const;

 private:
  std::shared_ptr<const Mesh> mesh_;
  Affine transform_;
  std::vector<double> areas_;  ///< of the triangles up to and including each
};

}  // namespace shoal::core
