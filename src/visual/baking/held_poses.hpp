#pragma once

#include "visual/mesh/animated_mesh.hpp"

namespace shoal::visual {

/// Single poses that stand in for the clips that a file lacks. They are for a normalized mesh.

/// The pose that is most spread out, in which no wing is folded away.
const std::vector<AnimatedMesh::Vertex>& widest_pose(const AnimatedMesh::Poses& poses);

/// With wings, that pose with the wings laid back along the body. Without, the most average pose.
std::vector<AnimatedMesh::Vertex> resting_pose(const AnimatedMesh& mesh);

}  // namespace shoal::visual
