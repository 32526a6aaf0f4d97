#pragma once

#include "visual/mesh/figure.hpp"

/// The built-in procedural meshes, which are tinted with their species' color.
namespace shoal::core {

/// Flat in a 2D world, and a paper dart in 3D.
Figure make_triangle(int dimensions);
Figure make_bird();
Figure make_fish();
Figure make_shark();

}  // namespace shoal::core
