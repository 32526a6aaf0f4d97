#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "layers.hpp"
#include "shoal/vec3.hpp"

namespace shoal::visual {

/// Reduces a mesh to at most `max_triangles` over the same vertices. The vertices in use must have
/// distinct positions.
std::vector<std::uint32_t> simplify(std::span<const std::uint32_t> triangles,
                                    std::span<const Vec3> positions, std::size_t max_triangles);

/// Replaces each index by its entry in `remap`. Drops degenerate triangles, and duplicates of
/// either winding.
std::vector<std::uint32_t> remap_triangles(std::span<const std::uint32_t> triangles,
                                           std::span<const std::uint32_t> remap);

}  // namespace shoal::visual
