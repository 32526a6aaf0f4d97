#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace shoal::core {

inline constexpr std::uintmax_t kLargestModelFile = 2'000'000'000;
inline constexpr int kDeepestNode = 500;

/// Refuses a mesh file that is empty or cut short. Assimp would take part of some for the whole,
/// which leaves holes in a wall, and it hangs on others. Text comes back as plain UTF-8.
std::string whole_mesh_file(std::string bytes, std::string_view extension, const std::string& name);

}  // namespace shoal::core
