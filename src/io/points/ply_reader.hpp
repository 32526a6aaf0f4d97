#pragma once

#include <string>
#include <string_view>

#include "io/points/agent_rows.hpp"

namespace shoal::core {

/// Whether `bytes` start as a PLY file does.
bool is_ply(std::string_view bytes);

/// The vertices of a PLY file, which may be a point cloud of Shoal's or anyone's mesh.
AgentRows read_ply_points(std::string bytes, const std::string& source, const AgentLayout& layout);

}  // namespace shoal::core
