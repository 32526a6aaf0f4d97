#pragma once

#include <vector>

#include "core/geometry/collision_world.hpp"

namespace shoal::core {

inline constexpr int kDefaultSegments = 16;

/// Outward-facing triangles for a sphere, a box, a capsule or a torus. `segments` is the number of
/// edges in a quarter of its widest circle.
std::vector<Triangle> tessellate(const Shape& shape, int segments = kDefaultSegments);

/// A disc that faces +y and reaches the horizon, made of rings whose radii grow tenfold from 1.
std::vector<Triangle> horizon_disc();

}  // namespace shoal::core
