#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace shoal::core {

inline constexpr std::uintmax_t kLargestModelFile = 2'000'000'000;
inline constexpr int kDeepestNode = 500;

/// By its extension.
bool is_gltf(const std::filesystem::path& file);

/// Refuses a model file that is empty or cut short, and returns it in a form that Assimp reads
/// rightly. Left to itself, Assimp takes part of some files for the whole and skips vertices that
/// it cannot read, either of which leaves holes in a wall.
std::string vet_model_file(std::string bytes, std::string_view extension, const std::string& name);

}  // namespace shoal::core
