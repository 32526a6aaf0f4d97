#pragma once

#include <vector>

#include "core/geometry/set.hpp"

namespace shoal::core::render {

inline constexpr int kUsualFineness = 16;

/// The triangles of a sphere, a box, a capsule or a torus, facing out. `fineness` is the number of
/// edges in a quarter of its widest circle.
std::vector<Triangle> tessellate(const Shape& shape, int fineness = kUsualFineness);

/// A disc that faces +y and reaches to the horizon, from rings that start at a radius of 1.
std::vector<Triangle> endless_disc();

}  // namespace shoal::core::render
