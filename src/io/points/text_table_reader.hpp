#pragma once

#include <string>
#include <string_view>

#include "io/points/agent_rows.hpp"

namespace shoal::io {

/// Reads the last frame of an agent table, as Shoal, a spreadsheet or a tracker saves it.
AgentRows read_text_table(std::string_view text, const std::string& source,
                          const AgentReadOptions& options);

}  // namespace shoal::io
