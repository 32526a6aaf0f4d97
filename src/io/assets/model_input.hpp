#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>

#include "layers.hpp"

/// What the readers of all model formats share.
namespace shoal::io {

inline constexpr std::uintmax_t kMaxModelFileBytes = 2'000'000'000;
inline constexpr int kMaxNodeDepth = 500;

/// What a reader repaired or left out. Each line starts with the name of a file.
using FileWarnings = std::set<std::string>;

/// Throws InputError if the file is unreadable, too large, empty or only a Git LFS pointer.
std::string read_model_bytes(const std::filesystem::path& file);

bool is_file(const std::filesystem::path& path);

/// Locates a file that a model refers to. The name may be a path on the author's machine, so the
/// model's own folder is searched too. Returns the expected path if the file is not found.
std::filesystem::path find_referenced_file(const std::filesystem::path& model, std::string name);

/// The warning for a missing file that a model refers to, such as its "texture".
std::string missing_file_warning(const std::filesystem::path& model, std::string_view kind,
                                 const std::filesystem::path& file);

}  // namespace shoal::io
