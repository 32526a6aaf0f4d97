#include "visual/mesh/pose_set.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/geometry/collision_types.hpp"

namespace shoal::visual {
namespace {

using Vertices = std::vector<AnimatedMesh::Vertex>;

Vertices mix_poses(Vertices from, const Vertices& to, double fraction) {
  const auto mix = [&](Vec3 a, Vec3 b) { return Vec3d(a) + fraction * (Vec3d(b) - Vec3d(a)); };
  for (std::size_t v = 0; v < from.size(); ++v) {
    const Vec3d normal = mix(from[v].normal, to[v].normal);
    const double size = length(normal);
    from[v] = {to_vec3(mix(from[v].position, to[v].position)),
               size > 0 ? to_vec3((1 / size) * normal) : Vec3{0, 1, 0}};
  }
  return from;
}

/// The pose at `k` of `count` even steps through a cycle.
Vertices resampled(const AnimatedMesh::Poses& poses, std::size_t k, std::size_t count) {
  const std::size_t baked = poses.size();
  return mix_poses(poses[k * baked / count], poses[(k * baked / count + 1) % baked],
                   static_cast<double>(k * baked % count) / static_cast<double>(count));
}

std::size_t nearest_step(float phase, std::size_t count) {
  return std::lrint(phase * static_cast<float>(count)) % count;
}

}  // namespace

PoseSet::PoseSet(const AnimatedMesh& mesh, std::size_t per_clip, Blending blending) : mesh_(&mesh) {
  const auto take = [&](std::size_t count) { return std::exchange(size_, size_ + count); };
  const auto count_of = [&](const AnimatedMesh::Poses& poses) {
    if (poses.size() == 1) return std::size_t{1};
    // A hero's own clip may be a whole shot, and not one cycle.
    return mesh.own_length ? std::max(per_clip, poses.size()) : per_clip;
  };
  spans_.fill({take(count_of(mesh.poses)), count_of(mesh.poses)});
  for (const auto& [kind, clip] : mesh.other_clips) {
    spans_[kind] = {take(count_of(clip.poses)), count_of(clip.poses)};
    if (blending == Blending::kOnePose) spans_[kind].first_fade = take(kFadeSteps * kFadePhases);
  }
}

Vertices PoseSet::vertices(std::size_t pose) const {
  for (const auto& [kind, clip] : mesh_->other_clips) {
    const auto [first, count, first_fade] = spans_[kind];
    if (pose >= first && pose < first + count) return resampled(clip.poses, pose - first, count);
    if (first_fade == 0 || pose < first_fade || pose >= first_fade + kFadeSteps * kFadePhases)
      continue;
    const std::size_t step = (pose - first_fade) / kFadePhases + 1;
    return mix_poses(resampled(mesh_->poses, (pose - first_fade) % kFadePhases, kFadePhases),
                     clip.poses[0], static_cast<double>(step) / (kFadeSteps + 1));
  }
  return resampled(mesh_->poses, pose, spans_[kFlyClip].count);
}

std::vector<std::uint8_t> PoseSet::weights(const ClipTable& table, const ClipState& state,
                                           double time) const {
  std::vector<std::uint8_t> weights(size_);
  // Rounding the running total makes the weights add up exactly.
  float total = 0;
  const auto add = [&](std::size_t pose, float weight) {
    const auto before = std::lrint(255 * total);
    total = std::min(total + weight, 1.0F);
    weights[pose] += std::lrint(255 * total) - before;
  };
  for (int kind = 0; kind < CLIP_KINDS; ++kind) {
    const Span& span = spans_[kind];
    const float place = ClipBlend().clip_phase(table, kind, state, static_cast<float>(time)) *
                        static_cast<float>(span.count);
    const auto before = static_cast<std::size_t>(place);
    const float fraction = place - static_cast<float>(before);
    add(span.first + (before + 1) % span.count, state.weights[kind] * fraction);
    add(span.first + before % span.count, state.weights[kind] * (1 - fraction));
  }
  return weights;
}

std::size_t PoseSet::nearest(const ClipTable& table, const ClipState& state, double time) const {
  ClipBlend blend;
  const auto phase_of = [&](int kind) {
    return blend.clip_phase(table, kind, state, static_cast<float>(time));
  };
  const auto [first, second, second_weight] = blend.strongest_clips(state);
  const int other = first == kFlyClip ? second : first;
  const auto step =
      std::lrint((kFadeSteps + 1) * (first == kFlyClip ? second_weight : 1 - second_weight));
  if (std::min(first, second) == kFlyClip && spans_[other].first_fade > 0 && step > 0 &&
      std::cmp_less_equal(step, kFadeSteps))
    return spans_[other].first_fade + (step - 1) * kFadePhases +
           nearest_step(phase_of(kFlyClip), kFadePhases);
  return spans_[first].first + nearest_step(phase_of(first), spans_[first].count);
}

}  // namespace shoal::visual
