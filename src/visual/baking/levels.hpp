#pragma once

#include "visual/mesh/figure.hpp"

namespace shoal::core {

/// The most that `add_levels` adds.
inline constexpr std::size_t kMostCoarseVertices = 5000;

/// Makes the coarser levels from the finest, for a figure that is fitted and has its textures.
/// Their corners move as vertices of the finest do, but are painted anew, and so follow those.
void add_levels(Figure& figure);

}  // namespace shoal::core
