#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "shoal/vec3.hpp"

namespace shoal::core {

/// Reduces a mesh to at most `max_triangles` over the same vertices. The vertices in use must have
/// distinct positions.
std::vector<std::uint32_t> simplified(std::span<const std::uint32_t> triangles,
                                      std::span<const Vec3> places, std::size_t most);

/// Replaces each index by its entry in `remap`. Drops degenerate triangles, and duplicates of
/// either winding.
std::vector<std::uint32_t> merged(std::span<const std::uint32_t> triangles,
                                  std::span<const std::uint32_t> stand_ins);

}  // namespace shoal::core
