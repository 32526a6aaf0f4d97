#pragma once

#include "core/geometry/collision_types.hpp"

namespace shoal::core {

/// Whether a point in the mesh's local space is inside it, by winding numbers along six rays. The
/// mesh may have one hole, such as an open base, and its parts may overlap.
bool encloses(const MeshView& mesh, const Vec3d& point);

}  // namespace shoal::core
