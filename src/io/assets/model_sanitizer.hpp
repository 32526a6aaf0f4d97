#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "layers.hpp"

namespace shoal::io {

inline constexpr std::uintmax_t kMaxModelFileBytes = 2'000'000'000;
inline constexpr int kMaxNodeDepth = 500;

/// Judged by the extension.
bool is_gltf(const std::filesystem::path& file);

/// Returns a model file rewritten in a form that Assimp reads correctly, and throws InputError if
/// it is empty or truncated. Assimp alone accepts some truncated files and skips vertices that it
/// cannot parse, either of which leaves holes in an obstacle.
std::string sanitize_model_file(std::string bytes, std::string_view extension,
                                const std::string& name);

}  // namespace shoal::io
