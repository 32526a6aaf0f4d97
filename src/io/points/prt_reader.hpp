#pragma once

#include <string>
#include <string_view>

#include "io/points/agent_rows.hpp"

namespace shoal::io {

/// Whether `bytes` start with the signature of any PRT version.
bool is_prt(std::string_view bytes);

/// Reads the particles of a Thinkbox PRT 1.0 or 1.1 file.
AgentRows read_prt_points(std::string_view bytes, const std::string& source,
                          const AgentReadOptions& options);

}  // namespace shoal::io
