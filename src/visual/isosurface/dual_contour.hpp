#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/base/thread_pool.hpp"
#include "shoal/vec3.hpp"
#include "visual/isosurface/block_set.hpp"

namespace shoal::visual::isosurface {

/// A closed, manifold quad mesh, in voxels.
struct Contour {
  /// Each lies within a cube that the surface passes through.
  std::vector<Vec3> points;
  /// The points of block k are those from `block_starts[k]` up to `block_starts[k + 1]`.
  std::vector<std::size_t> block_starts;
  /// Counterclockwise from outside.
  std::vector<std::array<std::uint32_t, 4>> quads;
};

/// Fills in the samples of a block, given its number. It is called on many threads.
using BlockSampler = std::function<void(std::size_t block, BlockSamples& samples)>;

/// Dual marching cubes (Nielson 2004) on a sparse grid: a point for each polygon of marching cubes,
/// and a quad for each grid edge that the surface crosses. Unlike the polygons themselves, the
/// quads have no slivers. The result does not depend on the number of threads.
///
/// A cube belongs to the block of its lowest corner. `blocks` must hold every cube that has a
/// corner inside the surface.
Contour dual_contour(const BlockSet& blocks, const BlockSampler& sample, const ThreadPool& workers);

}  // namespace shoal::visual::isosurface
