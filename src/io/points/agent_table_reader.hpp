#pragma once

#include <filesystem>

#include "core/model/asset_loader.hpp"
#include "layers.hpp"

namespace shoal::io {

/// Reads the state at the start of the warm-up from CSV (Shoal's or a spreadsheet's), GSD, PLY, PRT
/// or a Tom Mohr save. Only positions are required. If there are several frames, the last is used.
/// `world` is the scene's [world] table, which may give the file's unit, up axis and columns.
AgentFile read_agent_table(const std::filesystem::path& path, const Table& world,
                           const Model& model);

/// Reads only the positions of such a file. Empty if it is a mesh, as its extension or faces say.
std::optional<PointFile> read_point_file(const std::filesystem::path& path);

}  // namespace shoal::io
