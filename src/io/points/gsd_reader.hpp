#pragma once

#include "io/points/agent_rows.hpp"

namespace shoal::io {

bool is_gsd(std::string_view bytes);

/// The particles of the last frame of a GSD file in HOOMD-blue's schema.
AgentRows read_gsd_points(std::string_view bytes, const std::string& source,
                          const AgentReadOptions& options);

}  // namespace shoal::io
