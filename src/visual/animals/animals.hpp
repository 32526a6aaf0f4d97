#pragma once

#include "core/model/compile/compile_species.hpp"
#include "visual/mesh/animated_mesh.hpp"

/// The built-in procedural meshes, which are tinted with their species' color.
namespace shoal::visual {

/// Flat in a 2D world, and a paper dart in 3D.
AnimatedMesh make_triangle(int dimensions);
/// It has these clips besides its wingbeat, and legs only if it rests or walks.
AnimatedMesh make_bird(ClipSet clips = {});
/// Its one clip walks.
AnimatedMesh make_beetle();
AnimatedMesh make_fish();
AnimatedMesh make_shark();

}  // namespace shoal::visual
