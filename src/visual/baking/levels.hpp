#pragma once

#include "visual/mesh/figure.hpp"

namespace shoal::core {

/// An upper bound on the vertices that `generate_lods` adds.
inline constexpr std::size_t kMostCoarseVertices = 5000;

/// Generates the coarser LODs from the finest, for a mesh that is normalized and has its textures.
/// Their vertices move like those of the finest but may need other attributes, so they are appended
/// after them.
void add_levels(Figure& figure);

}  // namespace shoal::core
