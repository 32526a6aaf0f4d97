#include "visual/isosurface/dual_contour.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

#include "core/geometry/marching_cubes.hpp"

namespace shoal::visual::isosurface {
namespace {

constexpr std::size_t kBlockGrain = 16;
/// The cubes of a block have their corners in one more layer of samples.
constexpr std::size_t kPaddedSide = kBlockSide + 1;
constexpr unsigned kHighestCorner = 7;

/// Coordinates from a block's lowest sample, each below twice `kBlockSide`.
using LocalPoint = std::array<unsigned, 3>;

LocalPoint corner_of(const LocalPoint& cube, unsigned corner) {
  return {cube[0] + (corner & 1U), cube[1] + ((corner >> 1U) & 1U), cube[2] + (corner >> 2U)};
}

/// Which of `Patch::neighbors` holds a point.
unsigned neighbor_at(const LocalPoint& point) {
  return point[0] / kBlockSide + 2 * (point[1] / kBlockSide) + 4 * (point[2] / kBlockSide);
}

/// Its index within that neighbor.
unsigned index_at(const LocalPoint& point) {
  const auto [x, y, z] = point;
  return x % kBlockSide + kBlockSide * (y % kBlockSide + kBlockSide * (z % kBlockSide));
}

/// A bit for each axis whose edge into the cube's highest corner is crossed. A cube makes the quads
/// of those edges, as the other cubes round them all lie further up the axes.
unsigned crossed_axes(unsigned solid) {
  const unsigned differing = (solid >> kHighestCorner) != 0 ? ~solid : solid;
  return ((differing >> 6U) & 1U) | ((differing >> 4U) & 2U) | ((differing >> 1U) & 4U);
}

/// One block's part of the contour.
struct Patch {
  struct Cube {
    std::uint16_t first_point = 0;
    std::uint8_t solid = 0;
    std::uint8_t table_case = 0;  ///< `solid`, or its complement to close a tunnel
  };

  /// The block itself and those above it, numbered as the corners of a cube are.
  std::array<std::optional<std::size_t>, 8> neighbors;
  /// By `index_at`. It is empty if the surface misses the block.
  std::vector<Cube> cubes;
  /// The cubes that make quads.
  std::vector<LocalPoint> quad_cubes;
  std::vector<Vec3> points;
  std::size_t quad_count = 0;
};

/// The samples of all the blocks.
class SparseVolume {
 public:
  SparseVolume(const BlockSet& blocks, const BlockSampler& sample, const ThreadPool& workers)
      : blocks_(blocks), samples_(blocks.size()) {
    workers.for_each(blocks.size(), kBlockGrain, [&](std::size_t k) {
      auto samples = std::make_unique<BlockSamples>();
      sample(k, *samples);
      samples_[k] = std::move(samples);
    });
  }

  /// Copies the corners of a block's cubes into `volume`.
  void gather(const Patch& patch, Volume& volume) const {
    static constexpr auto kEmpty = [] {
      BlockSamples samples{};
      samples.fill(kFarOutside);
      return samples;
    }();
    std::array<const float*, 8> sources{};
    std::ranges::transform(patch.neighbors, sources.begin(), [&](const auto& block) {
      return block ? samples_[*block]->data() : kEmpty.data();
    });
    float* row = volume.samples.data();
    for (unsigned z = 0; z < kPaddedSide; ++z) {
      for (unsigned y = 0; y < kPaddedSide; ++y, row += kPaddedSide) {
        const unsigned neighbor = neighbor_at({0, y, z});
        const unsigned start = index_at({0, y, z});
        std::memcpy(row, sources[neighbor] + start, kBlockSide * sizeof(float));
        row[kBlockSide] = sources[neighbor + 1][start];
      }
    }
  }

  /// The mask of a cube's solid corners, by a slow path that works anywhere.
  [[nodiscard]] unsigned solid_corners(const GridPoint& cube) const {
    unsigned solid = 0;
    for (unsigned corner = 0; corner < 8; ++corner) {
      GridPoint block{};
      LocalPoint local{};
      for (int axis = 0; axis < 3; ++axis) {
        const int x = cube[axis] + static_cast<int>((corner >> axis) & 1U);
        local[axis] = static_cast<unsigned>(x) % kBlockSide;
        block[axis] = x - static_cast<int>(local[axis]);
      }
      const std::optional<std::size_t> number = blocks_.find(block);
      if (number && (*samples_[*number])[index_at(local)] > 0) solid |= 1U << corner;
    }
    return solid;
  }

 private:
  const BlockSet& blocks_;
  std::vector<std::unique_ptr<BlockSamples>> samples_;
};

/// If one polygon on each side of a face crosses it twice, their two points would share an edge of
/// four quads. Both cubes then take the complementary case, which joins the solid corners across
/// that face. It is their only ambiguous one, so no other cube is affected.
unsigned manifold_case(unsigned solid, GridPoint cube, const SparseVolume& samples) {
  const int face = cube_cases()[solid].tunnel_face;
  cube[face / 2] += face % 2 == 0 ? -1 : 1;
  const int opposite = cube_cases()[samples.solid_corners(cube)].tunnel_face;
  return opposite >= 0 && opposite / 2 == face / 2 && opposite != face ? solid ^ 0xFFU : solid;
}

/// The mean of a polygon's vertices, from the lowest corner of its cube.
Vec3d centroid(const std::vector<CubeEdge>& polygon, const Volume& volume, std::size_t cube) {
  Vec3d sum;
  for (const CubeEdge edge : polygon) {
    const auto [x, y, z] = corner_of({}, edge.corner);
    sum = sum + Vec3d(x, y, z);
    sum[edge.axis] += volume.crossing(cube, edge);
  }
  return (1 / static_cast<double>(polygon.size())) * sum;
}

/// Finds a block's points, and counts its quads. `volume` is scratch space.
Patch make_patch(const GridPoint& block, const BlockSet& blocks, const SparseVolume& samples,
                 Volume& volume) {
  const auto moved = [&](const LocalPoint& steps, int step) {
    const auto at = [&](int axis) { return block[axis] + step * static_cast<int>(steps[axis]); };
    return GridPoint{at(0), at(1), at(2)};
  };
  Patch patch;
  for (unsigned k = 0; k < 8; ++k) {
    patch.neighbors[k] = blocks.find(moved(corner_of({}, k), kBlockSide));
  }
  samples.gather(patch, volume);
  const std::vector<SurfaceCube> cubes = surface_cubes(volume);
  if (cubes.empty()) return patch;

  const std::array<CubeCase, 256>& cases = cube_cases();
  patch.cubes.resize(kBlockSize);
  patch.quad_cubes.reserve(cubes.size());
  patch.points.reserve(cubes.size());
  for (const auto [index, solid] : cubes) {
    const LocalPoint local = {static_cast<unsigned>(index % kPaddedSide),
                              static_cast<unsigned>(index / kPaddedSide % kPaddedSide),
                              static_cast<unsigned>(index / kPaddedSide / kPaddedSide)};
    const GridPoint cube = moved(local, 1);
    const unsigned table_case =
        cases[solid].tunnel_face < 0 ? solid : manifold_case(solid, cube, samples);
    patch.cubes[index_at(local)] = {static_cast<std::uint16_t>(patch.points.size()),
                                    static_cast<std::uint8_t>(solid),
                                    static_cast<std::uint8_t>(table_case)};
    for (const std::vector<CubeEdge>& polygon : cases[table_case].polygons) {
      patch.points.push_back(
          to_vec3(Vec3d(cube[0], cube[1], cube[2]) + centroid(polygon, volume, index)));
    }
    if (const unsigned axes = crossed_axes(solid); axes != 0) {
      patch.quad_cubes.push_back(local);
      patch.quad_count += std::popcount(axes);
    }
  }
  return patch;
}

std::vector<Patch> make_patches(const BlockSet& blocks, const BlockSampler& sample,
                                const ThreadPool& workers) {
  const SparseVolume samples(blocks, sample, workers);
  std::vector<Patch> patches(blocks.size());
  workers.for_ranges(blocks.size(), kBlockGrain, [&](IndexRange span) {
    Volume volume{.counts = {kPaddedSide, kPaddedSide, kPaddedSide},
                  .spacing = Vec3d(1),
                  .samples = std::vector<float>(kPaddedSide * kPaddedSide * kPaddedSide)};
    for (std::size_t k = span.begin; k < span.end; ++k) {
      patches[k] = make_patch(blocks[k], blocks, samples, volume);
    }
  });
  return patches;
}

/// Joins the points of the four cubes round each crossed edge, and writes the quads from `next` on.
void write_quads(const Patch& patch, const std::vector<Patch>& patches, std::size_t next,
                 Contour& contour) {
  const std::array<CubeCase, 256>& cases = cube_cases();
  for (const LocalPoint& local : patch.quad_cubes) {
    const unsigned solid = patch.cubes[index_at(local)].solid;
    for (int axis = 0; axis < 3; ++axis) {
      if (((crossed_axes(solid) >> axis) & 1U) == 0) continue;
      unsigned u = 1U << ((axis + 1) % 3);
      unsigned v = 1U << ((axis + 2) % 3);
      if ((solid >> kHighestCorner) != 0) std::swap(u, v);  // the quad faces down the axis
      const auto point = [&](unsigned step) {
        const LocalPoint at = corner_of(local, step);
        const std::size_t block = patch.neighbors[neighbor_at(at)].value();
        const Patch::Cube& cube = patches[block].cubes[index_at(at)];
        const unsigned polygon = cases[cube.table_case].polygon_on[(u | v) ^ step][axis];
        return static_cast<std::uint32_t>(contour.block_starts[block] + cube.first_point + polygon);
      };
      contour.quads[next++] = {point(0), point(u), point(u | v), point(v)};
    }
  }
}

}  // namespace

Contour dual_contour(const BlockSet& blocks, const BlockSampler& sample,
                     const ThreadPool& workers) {
  const std::vector<Patch> patches = make_patches(blocks, sample, workers);

  // Prefix sums number the points and the quads in the order of the blocks.
  Contour contour{.block_starts = {0}};
  std::vector<std::size_t> quad_starts = {0};
  for (const Patch& patch : patches) {
    contour.block_starts.push_back(contour.block_starts.back() + patch.points.size());
    quad_starts.push_back(quad_starts.back() + patch.quad_count);
  }
  contour.points.resize(contour.block_starts.back());
  contour.quads.resize(quad_starts.back());
  workers.for_each(patches.size(), kBlockGrain, [&](std::size_t k) {
    std::ranges::copy(patches[k].points, contour.points.data() + contour.block_starts[k]);
    write_quads(patches[k], patches, quad_starts[k], contour);
  });
  return contour;
}

}  // namespace shoal::visual::isosurface
