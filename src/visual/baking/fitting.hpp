#pragma once

#include "core/model/species.hpp"
#include "visual/mesh/figure.hpp"

namespace shoal::core {

/// Subtracts a constant velocity of `root_motion` per cycle from the poses.
void hold_in_place(Figure& figure, const Point& drift);

/// Rotates, scales and centers the poses to the conventions of `AnimatedMesh`. Throws InputError if
/// the mesh has no length along its forward axis.
void fit(Figure& figure, const FigureSource& source, const Point& files_up);

}  // namespace shoal::core
