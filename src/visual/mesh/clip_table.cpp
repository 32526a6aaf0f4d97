#include "visual/mesh/clip_table.hpp"

#include <algorithm>

namespace shoal::visual {
namespace {

static_assert(CLIP_KINDS == kClipKinds);

float foot_depth(const AnimatedMesh::Poses& poses) {
  float depth = 0;
  for (const std::vector<AnimatedMesh::Vertex>& pose : poses) {
    for (const AnimatedMesh::Vertex& vertex : pose) depth = std::max(depth, -vertex.position.y);
  }
  return depth;
}

}  // namespace

ClipBlend::ClipTable make_clip_table(const AnimatedMesh& mesh, std::optional<double> hero_start) {
  ClipBlend::ClipPlayback fly{.count = static_cast<float>(mesh.poses.size()),
                              .foot = foot_depth(mesh.poses)};
  const double seconds = mesh.clip_span.last - mesh.clip_span.first;
  if (hero_start && seconds > 0) {
    fly.rate = static_cast<float>(1 / seconds);
    fly.start = static_cast<float>((*hero_start - mesh.clip_span.first) / seconds);
  }
  ClipBlend::ClipTable table{{fly, fly, fly, fly}, hero_start ? 0.0F : 1.0F};
  std::size_t first = stored_pose_count(mesh.poses);
  for (const auto& [kind, clip] : mesh.other_clips) {
    table.clips[kind] = {.first = static_cast<float>(first),
                         .count = static_cast<float>(clip.poses.size()),
                         .rate = static_cast<float>(clip.seconds > 0 ? 1 / clip.seconds : 0),
                         .foot = foot_depth(clip.poses)};
    first += stored_pose_count(clip.poses);
  }
  return table;
}

}  // namespace shoal::visual
