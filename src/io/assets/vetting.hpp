#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace shoal::core {

inline constexpr std::uintmax_t kLargestModelFile = 2'000'000'000;
inline constexpr int kDeepestNode = 500;

/// Judged by the extension.
bool is_gltf(const std::filesystem::path& file);

/// Returns a model file rewritten in a form that Assimp reads correctly, and throws InputError if
/// it is empty or truncated. Assimp alone accepts some truncated files and skips vertices that it
/// cannot parse, either of which leaves holes in an obstacle.
std::string vet_model_file(std::string bytes, std::string_view extension, const std::string& name);

}  // namespace shoal::core
