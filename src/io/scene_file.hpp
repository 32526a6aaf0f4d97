#pragma once

#include <filesystem>
#include <string_view>

#include "core/scene/scene.hpp"
#include "layers.hpp"

namespace shoal::io {

Scene read_scene(const std::filesystem::path& path);

/// Writes `header`, which is comment lines or empty, and then the resolved scene, with its own
/// comments and with paths that are relative to the file. It may replace a scene that was read.
void write_scene(const std::filesystem::path& path, const Scene& scene,
                 std::string_view header = {});

}  // namespace shoal::io
