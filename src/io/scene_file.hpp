#pragma once

#include <filesystem>
#include <string_view>

#include "core/scene/scene.hpp"
#include "layers.hpp"

namespace shoal::io {

Scene read_scene(const std::filesystem::path& path);

/// Writes `header`, which is comment lines or empty, and then `scene_to_toml(scene)`.
void write_scene(const std::filesystem::path& path, const Scene& scene,
                 std::string_view header = {});

}  // namespace shoal::io
