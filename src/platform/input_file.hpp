#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "layers.hpp"

/// Every input is opened here, and recorded, so that no output replaces it.
namespace shoal::platform {

/// Opens a file for reading, or throws InputError with the reason.
std::ifstream open_input(const std::filesystem::path& path);

/// Reads a whole file. Throws InputError if it is unreadable or larger than `max_bytes`.
std::string read_bytes(const std::filesystem::path& path, std::uintmax_t max_bytes);

/// Drops a UTF-8 byte-order mark, and turns any system's line ends into "\n". Empty if there is a
/// zero byte, as in binary data and UTF-16. Other bytes pass unchanged, so a parser checks with
/// `is_utf8` only the text that it uses.
std::optional<std::string> decode_text(std::string bytes);

/// `read_bytes` followed by `decode_text`.
std::string read_text(const std::filesystem::path& path, std::uintmax_t max_bytes);

/// The existing files that this process has read, except those that it wrote itself and that have
/// not changed since. A script may thus export a file, load it and export it again.
std::vector<std::filesystem::path> input_files();
bool is_input_file(const std::filesystem::path& path);
/// Call after writing a file.
void record_output(const std::filesystem::path& path);

}  // namespace shoal::platform
