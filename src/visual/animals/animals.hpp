#pragma once

#include "visual/mesh/animated_mesh.hpp"

/// The built-in procedural meshes, which are tinted with their species' color.
namespace shoal::visual {

/// Flat in a 2D world, and a paper dart in 3D.
AnimatedMesh make_triangle(int dimensions);
AnimatedMesh make_bird();
AnimatedMesh make_fish();
AnimatedMesh make_shark();

}  // namespace shoal::visual
