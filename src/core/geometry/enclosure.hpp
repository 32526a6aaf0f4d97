#pragma once

#include "core/geometry/layout.hpp"

namespace shoal::core {

/// Whether a point in the mesh's local space is inside it, by winding numbers along six rays. The
/// mesh may have one hole, such as an open base, and its parts may overlap.
bool encloses(const MeshView& mesh, const Point& point);

}  // namespace shoal::core
