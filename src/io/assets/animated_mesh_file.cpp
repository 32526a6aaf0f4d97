#include "io/assets/animated_mesh_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/text.hpp"
#include "io/assets/images/rig_textures.hpp"
#include "io/assets/model_sanitizer.hpp"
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

visual::AnimatedMesh read_animated_mesh_file(const AnimatedMeshSource& source) {
  const visual::Rig rig = is_gltf(source.file) ? read_gltf_rig(source) : read_assimp_rig(source);
  // `clip = ""` requests the rest pose, so it gets no default wiggle.
  const double static_wiggle =
      source.wiggle.value_or(source.clip == "" ? 0 : visual::kDefaultWiggle);
  auto [mesh, seconds, drift] = visual::bake_animation(rig, static_wiggle > 0);
  visual::remove_root_motion(mesh, drift);
  visual::normalize_mesh(mesh, source, rig.up);
  mesh.textures = decode_textures(rig);
  tint_if_uncolored(mesh);
  visual::generate_lods(mesh);

  const double wiggle = seconds > 0 ? source.wiggle.value_or(0) : static_wiggle;
  if (wiggle > 0) visual::add_wiggle(mesh, wiggle);
  mesh.animation_summary = describe_motion(rig, seconds, wiggle);
  return std::move(mesh);
}

}  // namespace shoal::io
