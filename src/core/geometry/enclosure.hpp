#pragma once

#include "core/geometry/layout.hpp"

namespace shoal::core {

/// Whether a mesh surrounds a point of its own space. It may have a hole, such as an open base,
/// and its parts may overlap.
bool encloses(const MeshView& mesh, const Point& point);

}  // namespace shoal::core
