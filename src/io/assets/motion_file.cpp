#include "io/assets/motion_file.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/assets/gltf/gltf_file.hpp"
#include "io/assets/model_sanitizer.hpp"

namespace shoal::io {
namespace {

template <class Named>
int index_of_name(const GltfFile& file, const std::vector<Named>& items, const std::string& name,
                  std::string_view kind) {
  std::vector<std::string> names;
  for (const Named& item : items) {
    if (item.name == name) return static_cast<int>(&item - items.data());
    if (!item.name.empty()) names.push_back(item.name);
  }
  refuse(file.name(), "has no {} named {}; {}", kind, quote(name), suggest(name, names));
}

/// The clip that animates `node`, or null. Chosen per node because Blender exports each object's
/// action as a separate clip.
const tinygltf::Animation* clip_for(int node, const GltfFile& file, const std::string& name) {
  const std::vector<tinygltf::Animation>& clips = file.model().animations;
  const auto found = std::ranges::find_if(clips, [&](const tinygltf::Animation& clip) {
    return (name.empty() || clip.name == name) &&
           std::ranges::count(clip.channels, node, &tinygltf::AnimationChannel::target_node) > 0;
  });
  return found == clips.end() ? nullptr : &*found;
}

std::optional<double> field_of_view_of(int node, const GltfFile& file) {
  const int index = file.model().nodes[node].camera;
  if (index < 0) return std::nullopt;
  const double angle = file.at(file.model().cameras, index).perspective.yfov;
  return angle > 1e-4 && angle < 3.1 ? std::optional(angle) : std::nullopt;
}

}  // namespace

NodeMotion read_motion_file(const MotionSource& source) {
  if (!is_gltf(source.file)) {
    refuse(source.file.string(), "motion is read only from glTF; use \".glb\" or \".gltf\"");
  }
  const GltfFile file(source.file);
  if (!source.clip.empty()) index_of_name(file, file.model().animations, source.clip, "clip");
  const int named = index_of_name(file, file.model().nodes, source.node, "node");
  NodeMotion motion{.field_of_view = field_of_view_of(named, file)};
  bool is_animated = false;
  for (int node = named; node >= 0; node = file.parent_of(node)) {
    const tinygltf::Animation* clip = clip_for(node, file, source.clip);
    motion.links.push_back(file.read_node_motion(node, clip));
    is_animated = is_animated || clip != nullptr;
  }
  if (!source.clip.empty() && !is_animated) {
    refuse(file.name(), "the clip {} does not move the node {}; name another", quote(source.clip),
           quote(source.node));
  }
  return motion;
}

}  // namespace shoal::io
