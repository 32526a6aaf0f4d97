#pragma once

#include <string>

#include "core/scene/scene.hpp"

namespace shoal::core {

/// Like `unresolved_scene_toml`, but with the comments and the order of the text that the scene was
/// parsed from. Under a heading, a line whose value has not changed stays as it was typed. The
/// comments of a table that was removed go with it.
std::string rewrite_scene_text(const Scene& scene);

}  // namespace shoal::core
