#include "io/assets/motion_file.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "io/assets/gltf/gltf_model.hpp"
#include "io/assets/model_formats.hpp"

namespace shoal::io {

NodeMotion read_motion_file(const MotionSource& source) {
  if (!is_gltf(source.file)) {
    refuse(source.file.string(), "motion is read only from glTF; use \".glb\" or \".gltf\"");
  }
  const GltfModel file(source.file);
  const std::vector<std::string> clips = file.clip_names();
  if (!source.clip.empty() && std::ranges::count(clips, source.clip) == 0) {
    refuse(file.name(), "has no clip named {}; {}", quote(source.clip),
           suggest(source.clip, clips));
  }
  // Each node has a clip of its own, because Blender exports each object's action as one.
  const auto clip_for = [&](int node) -> ModelFile::Clip {
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
      if ((source.clip.empty() || clips[clip] == source.clip) && file.moves(node, clip))
        return clip;
    }
    return std::nullopt;
  };

  const int named = file.node_named(source.node);
  NodeMotion motion{.field_of_view = file.field_of_view_of(named), .start = source.start};
  bool is_animated = false;
  for (int node = named; node >= 0; node = file.nodes()[node].parent) {
    const ModelFile::Clip clip = clip_for(node);
    motion.links.push_back(file.read_link(node, clip));
    is_animated = is_animated || clip.has_value();
  }
  if (!source.clip.empty() && !is_animated) {
    refuse(file.name(), "the clip {} does not move the node {}; name another", quote(source.clip),
           quote(source.node));
  }
  return motion;
}

}  // namespace shoal::io
