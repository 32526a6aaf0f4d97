#include "render/ambient_occlusion.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/collision_types.hpp"

namespace shoal::render {
namespace {

/// The cell sizes of the two grids, in units of the smallest feature size.
constexpr std::array kCellSizes = {0.8, 2.2};
constexpr double kMaxCells = 4e6;
/// In cells. Trilinear splatting followed by trilinear sampling spreads area over two cells.
constexpr double kSampleOffset = 1.8;
/// In voxels squared, averaged over all orientations of the surface.
constexpr double kAreaPerVertex = 2.0 / 3;

}  // namespace

template <class Visit>
void AmbientOcclusion::DensityGrid::for_corners(const Vec3d& point, const Visit& visit) const {
  const Vec3 grid_position = to_vec3((1 / cell_size_) * (point - origin_));
  const auto cell_index = [](float coordinate) {
    return static_cast<std::size_t>(static_cast<int>(coordinate));
  };
  const auto weights = [&](float coordinate) {
    const float fraction = coordinate - static_cast<float>(static_cast<int>(coordinate));
    return std::array{1 - fraction, fraction};
  };
  const std::array<float, 2> along_x = weights(grid_position.x);
  const std::array<float, 2> along_y = weights(grid_position.y);
  const std::array<float, 2> along_z = weights(grid_position.z);
  for (std::size_t z = 0; z < 2; ++z) {
    for (std::size_t y = 0; y < 2; ++y) {
      const std::size_t row =
          (cell_index(grid_position.z) + z) * counts_[1] + cell_index(grid_position.y) + y;
      for (std::size_t x = 0; x < 2; ++x) {
        visit(row * counts_[0] + cell_index(grid_position.x) + x,
              along_z[z] * along_y[y] * along_x[x]);
      }
    }
  }
}

void AmbientOcclusion::DensityGrid::build(std::span<const visual::Isosurface> isosurfaces,
                                          const Aabb& bounds, double min_cell_size) {
  // The grid is snapped to world space, or the occlusion would flicker from frame to frame.
  for (cell_size_ = min_cell_size;; cell_size_ *= 2) {
    const Aabb padded = bounds.padded((kSampleOffset + 1) * cell_size_);
    double cells = 1;
    for (int axis = 0; axis < 3; ++axis) {
      origin_[axis] = cell_size_ * std::floor(padded.low[axis] / cell_size_);
      counts_[axis] =
          1 + static_cast<std::size_t>((padded.high[axis] - origin_[axis]) / cell_size_);
      cells *= static_cast<double>(counts_[axis]);
    }
    if (cells <= kMaxCells) break;
  }
  density_.assign(counts_[0] * counts_[1] * counts_[2], 0);
  for (const visual::Isosurface& isosurface : isosurfaces) {
    const double voxel = isosurface.config->voxel_size / cell_size_;
    const auto area = static_cast<float>(kAreaPerVertex * voxel * voxel);
    for (const visual::Isosurface::Vertex& vertex : isosurface.vertices) {
      for_corners(to_vec3d(vertex.position),
                  [&](std::size_t index, float weight) { density_[index] += weight * area; });
    }
  }
}

float AmbientOcclusion::DensityGrid::sample_outside(
    const visual::Isosurface::Vertex& vertex) const {
  float density = 0;
  for_corners(to_vec3d(vertex.position) + (kSampleOffset * cell_size_) * to_vec3d(vertex.normal),
              [&](std::size_t index, float weight) { density += weight * density_[index]; });
  return density;
}

void AmbientOcclusion::build(std::span<const visual::Isosurface> isosurfaces,
                             const ThreadPool& workers) {
  Aabb bounds;
  double radius = HUGE_VAL;
  for (const visual::Isosurface& isosurface : isosurfaces) {
    radius = std::min(radius, isosurface.config->feature_size);
    for (const visual::Isosurface::Vertex& vertex : isosurface.vertices)
      bounds.include(to_vec3d(vertex.position));
  }
  if (bounds.low.x > bounds.high.x) return;
  workers.for_each(grids_.size(), 1, [&](std::size_t k) {
    grids_[k].build(isosurfaces, bounds, kCellSizes[k] * radius);
  });
}

float AmbientOcclusion::visibility(const visual::Isosurface::Vertex& vertex) const {
  float result = 1;
  for (const DensityGrid& density : grids_) result /= 1 + 1.5F * density.sample_outside(vertex);
  return result;
}

}  // namespace shoal::render
