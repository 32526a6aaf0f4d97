#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace shoal::core {

/// A file from the `scenes` folder, embedded in the library.
struct BuiltinScene {
  std::string_view name;
  std::string_view toml;

  /// The comment on its first line.
  [[nodiscard]] std::string_view summary() const { return toml.substr(2, toml.find('\n') - 2); }
};

std::span<const BuiltinScene> builtin_scenes();

/// Scenes that belong together.
struct SceneTheme {
  std::string_view title;
  std::vector<std::string_view> names;
};

/// Every built-in scene once, in the order in which to show them.
const std::vector<SceneTheme>& scene_themes();

/// Throws InputError for an unknown name, with `problem` and the closest valid name.
const BuiltinScene& builtin_scene(std::string_view name,
                                  std::string_view problem = "there is no such built-in scene");

}  // namespace shoal::core
