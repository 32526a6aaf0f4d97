#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

#include "layers.hpp"

namespace shoal::platform {

/// Opens a file for reading, or throws InputError with the reason.
std::ifstream open_input(const std::filesystem::path& path);

/// Reads a whole file. Throws InputError if it is unreadable or larger than `max_bytes`.
std::string read_bytes(const std::filesystem::path& path, std::uintmax_t max_bytes);

/// Converts text to UTF-8 with "\n" line ends. Accepts UTF-8, UTF-16 and Windows-1252, a byte-order
/// mark, and any system's line ends. Empty if the bytes are not text.
std::optional<std::string> decode_text(std::string bytes);

/// `read_bytes` followed by `decode_text`.
std::string read_text(const std::filesystem::path& path, std::uintmax_t max_bytes);

}  // namespace shoal::platform
