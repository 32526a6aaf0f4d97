#pragma once

#include <vector>

#include "core/geometry/set.hpp"

namespace shoal::core::render {

inline constexpr int kUsualFineness = 16;

/// Outward-facing triangles for a sphere, a box, a capsule or a torus. `segments` is the number of
/// edges in a quarter of its widest circle.
std::vector<Triangle> tessellate(const Shape& shape, int fineness = kUsualFineness);

/// A disc that faces +y and reaches the horizon, made of rings whose radii grow tenfold from 1.
std::vector<Triangle> endless_disc();

}  // namespace shoal::core::render
