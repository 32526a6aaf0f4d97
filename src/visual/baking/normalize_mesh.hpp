#pragma once

#include "core/model/compile/compile_species.hpp"
#include "visual/mesh/animated_mesh.hpp"

namespace shoal::visual {

/// Subtracts a constant velocity of `root_motion` per cycle from the poses.
void remove_root_motion(AnimatedMesh::Poses& poses, const Vec3d& root_motion);

/// Rotates, scales and centers the poses to the conventions of `AnimatedMesh`. Throws InputError if
/// the mesh has no length along its forward axis.
void normalize_mesh(AnimatedMesh& mesh, const AnimatedMeshSource& source, const Vec3d& file_up);

/// For a hero's own model: keeps its origin and its axes, and sets its `own_length`.
void normalize_in_place(AnimatedMesh& mesh, const Affine& import);

}  // namespace shoal::visual
