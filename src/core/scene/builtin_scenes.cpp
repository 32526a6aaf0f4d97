#include "core/scene/builtin_scenes.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

namespace shoal::core {

std::span<const BuiltinScene> builtin_scenes() {
  static constexpr BuiltinScene kScenes[] = {
#include <builtin_scenes.inl>
  };
  return kScenes;
}

const BuiltinScene& builtin_scene(std::string_view name, std::string_view problem) {
  std::vector<std::string> names;
  for (const BuiltinScene& scene : builtin_scenes()) {
    if (scene.name == name) return scene;
    names.emplace_back(scene.name);
  }
  refuse(name, "{}; {}", problem, suggest(name, names));
}

}  // namespace shoal::core
