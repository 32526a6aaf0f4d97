#pragma once

#include <memory>

#include "io/export/delivery.hpp"
#include "run/outputs/file_pattern.hpp"
#include "run/outputs/output.hpp"

namespace shoal::core {

/// One file with the agents, obstacles and camera of the whole run. If `is_final`, it gets a single
/// frame, which need not be a selected one.
std::unique_ptr<Output> make_scene_output(const std::filesystem::path& path,
                                          const SceneFormat& format, const Production& production,
                                          bool is_final);

/// Where a .usda file keeps its textures.
inline FilePattern textures_of(const FilePattern& name) { return name.beside(".texture##.png"); }

}  // namespace shoal::core
