#include "io/assets/animated_mesh_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "io/assets/model_formats.hpp"
#include "visual/baking/bake_animation.hpp"
#include "visual/baking/lod.hpp"
#include "visual/baking/normalize_mesh.hpp"

namespace shoal::io {
namespace {

/// An all-white, untextured model takes the species color.
void tint_if_uncolored(visual::AnimatedMesh& mesh) {
  const auto is_uncolored = [](const visual::AnimatedMesh::VertexAttributes& attributes) {
    return attributes.texture < 0 &&
           attributes.color == visual::AnimatedMesh::VertexAttributes().color;
  };
  if (!std::ranges::all_of(mesh.attributes, is_uncolored)) return;
  for (visual::AnimatedMesh::VertexAttributes& attributes : mesh.attributes) attributes.tint = 255;
}

std::string describe_motion(const visual::Rig& rig, double seconds, double wiggle) {
  if (seconds == 0) return wiggle > 0 ? "a wiggle" : "no motion";
  return fmt::format("the clip {} ({:.3g} s){}", quote(rig.clip.value_or("")), seconds,
                     wiggle > 0 ? " and a wiggle" : "");
}

}  // namespace

visual::Rig read_rig(ModelFile& file, const AnimatedMeshSource& source, TextureSet& textures) {
  visual::Rig rig{.file = file.name(), .up = file.space().up};
  std::vector<std::string> clips = file.clip_names();
  const ModelFile::Clip clip = visual::choose_clip(clips, source);
  if (clip) rig.clip = clips[*clip];
  rig.nodes = file.read_hierarchy(clip);

  const std::vector<int> nodes = file.subtrees(file.roots());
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
  const visual::Rig rig = read_rig(*file, source, textures);
  warnings.merge(file->warnings());
  file.reset();

  // `clip = ""` requests the rest pose, so it gets no default wiggle.
  const double static_wiggle =
      source.wiggle.value_or(source.clip == "" ? 0 : visual::kDefaultWiggle);
  auto [mesh, seconds, drift] = visual::bake_animation(rig, static_wiggle > 0);
  visual::remove_root_motion(mesh, drift);
  visual::normalize_mesh(mesh, source, rig.up);
  mesh.textures = std::move(textures).finish();
  mesh.warnings.assign(warnings.begin(), warnings.end());
  tint_if_uncolored(mesh);
  visual::generate_lods(mesh);

  const double wiggle = seconds > 0 ? source.wiggle.value_or(0) : static_wiggle;
  if (wiggle > 0) visual::add_wiggle(mesh, wiggle);
  mesh.animation_summary = describe_motion(rig, seconds, wiggle);
  return std::move(mesh);
}

}  // namespace shoal::io
