#pragma once

#include <string>

#include "core/scene/scene.hpp"

/// The documents of docs/reference/editor-data.md.
namespace shoal::core {

std::string schema_to_json();
/// Throws InputError if the scene does not compile.
std::string scene_to_json(const Scene& scene);
std::string builtin_scenes_to_json();

}  // namespace shoal::core
