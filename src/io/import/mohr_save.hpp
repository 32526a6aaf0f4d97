#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/points/agent_rows.hpp"

namespace shoal::io {

/// Converts a save of Tom Mohr's Particle Life, whose bytes are `zip`, to scene TOML. The scene
/// reads its particles from `file`, which is empty if the bytes did not come from a file.
std::string import_mohr_save(std::string_view zip, const std::string& source,
                             const std::filesystem::path& file);

/// Reads the particles of such a save. Throws InputError if it has none.
AgentRows read_mohr_particles(std::string_view zip, const std::string& source,
                              AgentReadOptions layout);

}  // namespace shoal::io
