#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/points/agent_rows.hpp"

namespace shoal::core {

/// The scene for a save of Tom Mohr's Particle Life. `zip` is its bytes. The scene reads the
/// particles from `file`, which is empty if the bytes came from no file.
std::string import_mohr_save(std::string_view zip, const std::string& source,
                             const std::filesystem::path& file);

/// The particles of such a save. Refuses one that has none.
AgentRows read_mohr_particles(std::string_view zip, const std::string& source, AgentLayout layout);

}  // namespace shoal::core
