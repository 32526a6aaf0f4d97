#pragma once

#include <string>
#include <string_view>

#include "io/points/agent_rows.hpp"

namespace shoal::io {

/// Whether `bytes` start with the PLY signature.
bool is_ply(std::string_view bytes);

/// Reads a PLY file's vertices as agents. It may be a Shoal point cloud or any mesh.
AgentRows read_ply_points(std::string bytes, const std::string& source,
                          const AgentReadOptions& options);

}  // namespace shoal::io
