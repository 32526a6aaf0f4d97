#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "shoal/vec3.hpp"

namespace shoal::core {

/// The same shape in at most `most` triangles over the same vertices, no two of which that are
/// used may be at one place.
std::vector<std::uint32_t> simplified(std::span<const std::uint32_t> triangles,
                                      std::span<const Vec3> places, std::size_t most);

/// The triangles with each vertex replaced by its stand-in, less those that then have two corners
/// alike or that repeat another, as a back face does.
std::vector<std::uint32_t> merged(std::span<const std::uint32_t> triangles,
                                  std::span<const std::uint32_t> stand_ins);

}  // namespace shoal::core
