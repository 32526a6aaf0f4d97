#pragma once

#include "visual/mesh/animated_mesh.hpp"

namespace shoal::visual {

/// An upper bound on the vertices that `generate_lods` adds.
inline constexpr std::size_t kMaxCoarseVertices = 5000;

/// Generates the coarser LODs from the finest, for a mesh that is normalized and has its textures.
/// Their vertices move like those of the finest but may need other attributes, so they are appended
/// after them.
void generate_lods(AnimatedMesh& mesh);

}  // namespace shoal::visual
