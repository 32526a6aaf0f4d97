#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

namespace shoal::core {

/// Opens a file to read, or refuses it with the reason.
std::ifstream open_input(const std::filesystem::path& path);

/// A text file as UTF-8 with "\n" line ends, however it was saved: with a byte-order mark, as
/// UTF-16 or Windows-1252, or with the line ends of any system.
std::string read_text(const std::filesystem::path& path, std::uintmax_t most_bytes);

}  // namespace shoal::core
