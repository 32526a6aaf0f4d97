#pragma once

#include <cmath>

#include "visual/mesh/animated_mesh.hpp"

namespace shoal::visual {

/// The functions of clip_blend.inl.
struct ClipBlend {
  static float floor(float x) { return std::floor(x); }
#include "visual/mesh/clip_blend.inl"
};

/// On the GPU, a clip of several poses is followed by its first again, so that the next pose is
/// always at the next index.
inline std::size_t stored_pose_count(const AnimatedMesh::Poses& poses) {
  return poses.size() + (poses.size() > 1 ? 1 : 0);
}

/// A hero plays its file's clip on that file's clock, which is at `hero_start` at time 0.
ClipBlend::ClipTable make_clip_table(const AnimatedMesh& mesh, std::optional<double> hero_start);

}  // namespace shoal::visual
