#pragma once

#include <filesystem>

#include "model/state.hpp"

namespace shoal::core {

/// Reads agents from a CSV file, as Shoal or a spreadsheet saves it, for the start of the warm-up.
/// Only the position's columns are needed. Of several frames, the last is used.
State read_agent_table(const std::filesystem::path& path, const Model& model);

}  // namespace shoal::core
