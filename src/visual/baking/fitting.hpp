#pragma once

#include "core/model/species.hpp"
#include "visual/mesh/figure.hpp"

namespace shoal::core {

/// Takes a steady travel of `drift` in each cycle out of the poses.
void hold_in_place(Figure& figure, const Point& drift);

/// Turns, scales and centers the poses to stand as a figure does. Refuses a model with no length.
void fit(Figure& figure, const FigureSource& source, const Point& files_up);

}  // namespace shoal::core
