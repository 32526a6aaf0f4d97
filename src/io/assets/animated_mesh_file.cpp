#include "io/assets/animated_mesh_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "io/assets/model_formats.hpp"
#include "visual/baking/bake_animation.hpp"
#include "visual/baking/held_poses.hpp"
#include "visual/baking/lod.hpp"
#include "visual/baking/normalize_mesh.hpp"

namespace shoal::io {
namespace {

/// An all-white, untextured model takes the species color.
void tint_if_uncolored(visual::AnimatedMesh& mesh) {
  if (!std::ranges::all_of(mesh.attributes, &visual::AnimatedMesh::VertexAttributes::is_white))
    return;
  for (visual::AnimatedMesh::VertexAttributes& attributes : mesh.attributes) attributes.tint = 255;
}

std::string describe_motion(const visual::Rig& rig, double seconds, double wiggle) {
  if (seconds == 0) return wiggle > 0 ? "a wiggle" : "no motion";
  return fmt::format("the clip {} ({:.3g} s){}", quote(rig.clip.value_or("")), seconds,
                     wiggle > 0 ? " and a wiggle" : "");
}

constexpr std::array kClipPurposes = {"fly", "glide", "rest", "walk"};

/// A hero's file often has a clip that only moves its node, beside the one that deforms it.
AnimatedMeshSource with_deforming_clip(ModelFile& file, AnimatedMeshSource source,
                                       TextureSet& textures) {
  if (!source.node || source.clips[kFlyClip]) return source;
  std::vector<std::string> names = file.clip_names();
  const ModelFile::Clip likeliest = visual::choose_clip(names, source);
  if (likeliest) std::swap(names[0], names[*likeliest]);
  for (const std::string& name : names) {
    source.clips[kFlyClip] = name;
    const visual::AnimatedMesh::Poses poses =
        visual::bake_animation(read_rig(file, source, textures), false).mesh.poses;
    Aabb bounds;
    double motion = 0;
    for (const auto& pose : poses) {
      for (std::size_t i = 0; i < pose.size(); ++i) {
        bounds.include(to_vec3d(pose[i].position));
        motion =
            std::max(motion, length(to_vec3d(pose[i].position) - to_vec3d(poses[0][i].position)));
      }
    }
    if (motion > 1e-3 * length(bounds.size())) return source;
  }
  source.clips[kFlyClip] = "";
  return source;
}

/// Returns the words that describe them. A clip that is named must exist, even if none plays it.
std::string bake_other_clips(ModelFile& file, const AnimatedMeshSource& source,
                             TextureSet& textures, visual::AnimatedMesh& mesh) {
  std::string summary;
  for (const ClipKind kind : {kGlideClip, kRestClip, kWalkClip}) {
    std::vector<std::string> names = file.clip_names();
    const bool is_found = visual::choose_clip(names, source, kind) || source.clips[kind];
    if (!is_found || !source.wanted[kind]) continue;
    const visual::Rig rig = read_rig(file, source, textures, kind);
    auto [baked, seconds, drift] = visual::bake_animation(rig, false, 1 + source.wanted.count());
    visual::remove_root_motion(baked.poses, drift);
    mesh.other_clips[kind] = {std::move(baked.poses), kind == kWalkClip ? 0 : seconds};
    summary += fmt::format(", {} to {}", rig.clip ? quote(*rig.clip) : "its rest pose",
                           kClipPurposes[kind]);
  }
  return summary;
}

std::string hold_missing_clips(ClipSet wanted, visual::AnimatedMesh& mesh) {
  std::string summary;
  for (const ClipKind kind : {kGlideClip, kRestClip}) {
    if (!wanted[kind] || mesh.other_clips.contains(kind)) continue;
    mesh.other_clips[kind].poses = {kind == kGlideClip ? visual::widest_pose(mesh.poses)
                                                       : visual::resting_pose(mesh)};
    summary += fmt::format(", a held pose to {}", kClipPurposes[kind]);
  }
  return summary;
}

}  // namespace

visual::Rig read_rig(ModelFile& file, const AnimatedMeshSource& source, TextureSet& textures,
                     ClipKind kind) {
  visual::Rig rig{.file = file.name(), .up = file.space().up};
  std::vector<std::string> clips = file.clip_names();
  const ModelFile::Clip clip = visual::choose_clip(clips, source, kind);
  if (clip) rig.clip = clips[*clip];
  rig.nodes = file.read_hierarchy(clip);

  if (source.node) rig.origin_node = file.node_named(*source.node);
  std::vector<int> nodes =
      rig.origin_node ? file.subtrees(std::array{*rig.origin_node}) : std::vector<int>();
  // A bone has no mesh under it, but skins one elsewhere.
  if (file.check_triangles(nodes) == 0) nodes = file.subtrees(file.roots());
  file.check_triangles(nodes);
  for (const int node : nodes) {
    for (MeshPrimitive& primitive : file.read_primitives(node, clip, &textures)) {
      const std::vector<Affine> instances = file.read_instances(node);
      const std::size_t count = primitive.positions.size();
      rig.check_memory(count * instances.size(), primitive.morph_targets.size());
      visual::Rig::Part& part = primitive.part;
      for (std::size_t i = 0; i < count; ++i) part.vertices.push_back(primitive.vertex(i));
      rig.add(std::move(part), instances);
    }
  }
  return rig;
}

visual::AnimatedMesh read_animated_mesh_file(const AnimatedMeshSource& source) {
  std::unique_ptr<ModelFile> file = open_model_file(source.file, Materials::kRead);
  FileWarnings warnings;
  TextureSet textures(file->name(), warnings);
  const visual::Rig rig = read_rig(*file, with_deforming_clip(*file, source, textures), textures);

  // `clip = ""` requests the rest pose, so it gets no default wiggle. Nor does what a hero's
  // artist has left rigid.
  const bool is_still = source.clips[kFlyClip] == "" || source.node;
  const double static_wiggle = source.wiggle.value_or(is_still ? 0 : visual::kDefaultWiggle);
  auto [mesh, seconds, drift] =
      visual::bake_animation(rig, static_wiggle > 0, 1 + source.wanted.count());
  const std::string others = bake_other_clips(*file, source, textures, mesh);
  warnings.merge(file->warnings());
  file.reset();

  if (source.node) {
    visual::normalize_in_place(mesh, source.node_import);
  } else {
    visual::remove_root_motion(mesh.poses, drift);
    visual::normalize_mesh(mesh, source, rig.up);
  }
  const std::string held = hold_missing_clips(source.wanted, mesh);
  mesh.textures = std::move(textures).finish();
  mesh.warnings.assign(warnings.begin(), warnings.end());
  tint_if_uncolored(mesh);
  visual::generate_lods(mesh);
  const double wiggle = seconds > 0 ? source.wiggle.value_or(0) : static_wiggle;
  const bool flaps = wiggle > 0 && mesh.poses.size() == 1 && visual::has_wings(mesh);
  if (wiggle > 0) (flaps ? visual::add_flapping : visual::add_wiggle)(mesh, wiggle);
  mesh.animation_summary =
      (flaps ? "procedural wingbeats" : describe_motion(rig, seconds, wiggle)) + others + held;
  return std::move(mesh);
}

}  // namespace shoal::io
