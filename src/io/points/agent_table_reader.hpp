#pragma once

#include <filesystem>

#include "core/model/state/state.hpp"

namespace shoal::core {

/// Reads agents for the start of the warm-up, from CSV as Shoal or a spreadsheet saves it, PLY, PRT
/// or a save of Tom Mohr's. Only their positions are needed. Of several frames, the last is used.
/// `world` is the scene's [world], which may give the file's unit and up axis.
State read_agent_table(const std::filesystem::path& path, const Table& world, const Model& model);

}  // namespace shoal::core
