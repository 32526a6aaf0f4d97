#pragma once

#include <string>

#include "core/scene/scene.hpp"

namespace shoal::core {

/// The resolved scene as TOML, which gives the same run from any folder. Reading it and writing it
/// again gives the same text.
std::string scene_to_toml(const Scene& scene);

/// Only the keys that were set, unchanged. The scene need not compile.
std::string unresolved_scene_toml(const Scene& scene);

/// `name = value`, with no line end after it.
std::string key_to_toml(const Table& table, Key key);

}  // namespace shoal::core
