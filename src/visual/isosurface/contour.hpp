#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/base/parallel.hpp"
#include "shoal/vec3.hpp"

/// From samples on a sparse grid to the polygons between their signs. All lengths are in voxels.
namespace shoal::core::skin {

/// Whether this build can do it.
bool can_contour();

inline constexpr int kBlockSide = 8;
/// The place of a sample. That of a block is its lowest, whose parts are multiples of its side.
using Cell = std::array<int, 3>;
/// A block's samples, with z running fastest. They are negative inside, and at most `kFarOutside`.
using Samples = std::span<float, std::size_t{kBlockSide} * kBlockSide * kBlockSide>;
inline constexpr float kFarOutside = 1;

/// The grid keeps an index for each cube of this side that has a block in it.
inline constexpr int kRegionSide = 4096;
inline constexpr double kBytesPerRegion = 1.5e6;

struct Contour {
  /// Each lies within a cell that the surface cuts.
  std::vector<Vec3> points;
  /// Anticlockwise from outside.
  std::vector<std::array<std::uint32_t, 4>> quads;
};

/// `sample` fills in one of the `blocks`, and is called on many threads. All else is outside.
Contour contour(std::span<const Cell> blocks,
                const std::function<void(std::size_t block, Samples samples)>& sample,
                const Workers& workers);

}  // namespace shoal::core::skin
