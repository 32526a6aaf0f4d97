#include "visual/baking/bake_animation.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/base/text.hpp"
#include "core/model/asset_cache.hpp"
#include "visual/baking/deformer.hpp"
#include "visual/baking/lod.hpp"

namespace shoal::visual {
namespace {

using Pose = std::vector<AnimatedMesh::Vertex>;

constexpr double kPosesPerSecond = 30;
constexpr std::size_t kMinPoses = 16;
constexpr std::size_t kMaxPoses = 128;
/// Over all poses. At 8 bytes each, they fit the smallest storage buffer that Vulkan guarantees.
constexpr std::size_t kMaxPosedVertices = 15'000'000;

struct Interval {
  double start = HUGE_VAL;
  double end = -HUGE_VAL;
};

/// From the first key to the last, of the channels that have more than one.
Interval interval_of(const Rig& rig) {
  Interval interval;
  const auto include = [&](const AnimationChannel& channel) {
    if (channel.times.size() < 2) return;
    interval = {std::min(interval.start, channel.times.front()),
                std::max(interval.end, channel.times.back())};
  };
  for (const auto& [parent, link] : rig.nodes) {
    for (const AnimationChannel* channel : {&link.translation, &link.rotation, &link.scale})
      include(*channel);
  }
  for (const Rig::Part& part : rig.parts) std::ranges::for_each(part.morph_weights, include);
  return interval.start <= interval.end ? interval : Interval{0, 0};
}

std::vector<Affine> posed_nodes(const Rig& rig, double time) {
  std::vector<Affine> nodes = node_transforms(rig.nodes, time);
  if (!rig.origin_node) return nodes;
  const Affine to_origin = DecomposedTransform(nodes[*rig.origin_node]).rigid.inverse();
  for (Affine& node : nodes) node = to_origin * node;
  return nodes;
}

Pose pose_at(const Rig& rig, double time) {
  const std::vector<Affine> nodes = posed_nodes(rig, time);
  Pose pose;
  for (const Rig::Part& part : rig.parts) {
    const Deformer deform(part, nodes, time);
    for (const Rig::Vertex& vertex : part.vertices) {
      require_valid_vertex(to_vec3d(pose.emplace_back(deform(vertex)).position), rig.file);
    }
  }
  pose.shrink_to_fit();
  return pose;
}

/// Merges the parts into one mesh, with no poses yet.
AnimatedMesh join_parts(const Rig& rig, double time) {
  const std::vector<Affine> nodes = posed_nodes(rig, time);
  AnimatedMesh mesh;
  std::vector<std::uint32_t>& triangles = mesh.lods[0];
  double gloss = 0;
  for (const Rig::Part& part : rig.parts) {
    const Deformer deform(part, nodes, time);
    for (std::size_t k = 0; k < part.triangles.size(); k += 3) {
      const bool is_mirrored = deform.mirrors(part.vertices[part.triangles[k]]);
      for (const int corner : {0, is_mirrored ? 2 : 1, is_mirrored ? 1 : 2}) {
        triangles.push_back(mesh.attributes.size() + part.triangles[k + corner]);
      }
    }
    for (const Rig::Vertex& vertex : part.vertices) mesh.attributes.push_back(vertex.attributes);
    gloss += part.gloss * part.triangles.size();
  }
  if (triangles.empty()) {
    refuse(rig.file, "has no triangles; it may be cut short, or hold only points or lines");
  }
  mesh.gloss = gloss / triangles.size();
  return mesh;
}

/// The median displacement, so that a limb that does not return to its start is not mistaken for
/// root motion.
Vec3d root_motion_between(const Pose& first, const Pose& last) {
  Vec3d root_motion;
  std::vector<double> moves(first.size());
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 0; i < moves.size(); ++i) {
      moves[i] = (to_vec3d(last[i].position) - to_vec3d(first[i].position))[axis];
    }
    const auto middle = moves.begin() + std::ssize(moves) / 2;
    std::ranges::nth_element(moves, middle);
    root_motion[axis] = *middle;
  }
  return root_motion;
}

}  // namespace

BakedAnimation bake_animation(const Rig& rig, bool may_wiggle, std::size_t clips) {
  const auto [start, end] = interval_of(rig);
  BakedAnimation baked{join_parts(rig, start), end - start};

  baked.mesh.clip_span = {start, end};
  const std::size_t vertices = baked.mesh.attributes.size();
  const std::size_t min_poses = baked.seconds > 0 || may_wiggle ? kMinPoses : 1;
  const std::size_t max_poses = std::min(
      kMaxPoses - (clips > 1 ? 1 : 0), kMaxPosedVertices / clips / (vertices + kMaxCoarseVertices));
  if (max_poses < min_poses) {
    refuse(rig.file, "has {} vertices, and an animated mesh is limited to {}; simplify the model",
           format_count(vertices),
           format_count(kMaxPosedVertices / clips / min_poses - kMaxCoarseVertices));
  }
  const std::size_t count =
      baked.seconds > 0 ? std::clamp<std::size_t>(std::llround(kPosesPerSecond * baked.seconds),
                                                  min_poses, max_poses)
                        : 1;
  require_memory(2.0 * std::max(count, min_poses) * vertices * sizeof(AnimatedMesh::Vertex),
                 rig.file, "its poses", "simplify the model");

  for (std::size_t k = 0; k < count; ++k) {
    baked.mesh.poses.push_back(pose_at(rig, start + baked.seconds * k / count));
  }
  baked.root_motion = root_motion_between(baked.mesh.poses.front(), pose_at(rig, end));
  return baked;
}

}  // namespace shoal::visual
