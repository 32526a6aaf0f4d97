#pragma once

#include <string>
#include <string_view>

#include "io/points/agent_rows.hpp"

namespace shoal::core {

/// Whether `bytes` start as a PRT file does, of any version.
bool is_prt(std::string_view bytes);

/// The particles of a file in version 1.0 or 1.1 of Thinkbox's PRT.
AgentRows read_prt_points(std::string_view bytes, const std::string& source,
                          const AgentLayout& layout);

}  // namespace shoal::core
