#pragma once

#include <vector>

#include "geometry/set.hpp"

namespace shoal::core::render {

/// The triangles of a sphere, a box, a capsule or a torus, facing out.
std::vector<Triangle> tessellate(const Shape& shape);

/// A disc that faces +y and reaches to the horizon, from rings that start at a radius of 1.
std::vector<Triangle> endless_disc();

}  // namespace shoal::core::render
