#pragma once

#include <memory>

#include "io/export/scene_format.hpp"
#include "run/outputs/file_pattern.hpp"
#include "run/outputs/output.hpp"

namespace shoal::run {

/// One file with the agents, obstacles and camera of the whole run. If `is_final`, it gets a single
/// frame, which need not be a selected one.
std::unique_ptr<Output> make_scene_output(const std::filesystem::path& path,
                                          const io::SceneFormat& format,
                                          const OutputContext& context, bool is_final);

/// Where a .usda file keeps its textures. Bytes of its name that a USD asset path cannot hold, or
/// gives a meaning to, become `_` and two hexadecimal digits.
FilePattern texture_files(const FilePattern& name);

}  // namespace shoal::run
