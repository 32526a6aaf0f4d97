#pragma once

#include <string>

#include "core/scene/scene.hpp"

namespace shoal::core {

/// The scene as TOML, spelled out so that it gives the same take in any folder. Writing what this
/// reads back to gives the same text.
std::string scene_to_toml(const Scene& scene);

/// Only the keys that were set, as they were. They need not fit each other.
std::string scene_as_typed(const Scene& scene);

}  // namespace shoal::core
