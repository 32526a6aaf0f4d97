#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

namespace shoal::core {

/// Opens a file to read, or refuses it with the reason.
std::ifstream open_input(const std::filesystem::path& path);

/// Refuses a file that cannot be read, or that is too large.
std::string read_bytes(const std::filesystem::path& path, std::uintmax_t most_bytes);

/// Text as UTF-8 with "\n" line ends, however it was saved: with a byte-order mark, as
/// UTF-16 or Windows-1252, or with the line ends of any system.
/// Empty if the bytes are not text.
std::optional<std::string> decode_text(std::string bytes);

/// The two together.
std::string read_text(const std::filesystem::path& path, std::uintmax_t most_bytes);

}  // namespace shoal::core
