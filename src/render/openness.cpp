#include "render/openness.hpp"

#include <algorithm>
#include <cmath>

#include "core/geometry/layout.hpp"

namespace shoal::core::render {
namespace {

/// The cell sizes of the two grids, in units of the smallest feature size.
constexpr std::array kSides = {0.8, 2.2};
constexpr double kMostCells = 4e6;
/// In cells. Trilinear splatting followed by trilinear sampling spreads area over two cells.
constexpr double kLookOut = 1.8;
/// In voxels squared, averaged over all orientations of the surface.
constexpr double kAreaOfAVertex = 2.0 / 3;

}  // namespace

template <class Visit>
void Openness::Cover::for_corners(const Point& point, const Visit& visit) const {
  const Vec3 place = to_vec3((1 / side_) * (point - origin_));
  const auto whole = [](float part) { return static_cast<std::size_t>(static_cast<int>(part)); };
  const auto shares = [&](float part) {
    const float fraction = part - static_cast<float>(static_cast<int>(part));
    return std::array{1 - fraction, fraction};
  };
  const std::array<float, 2> along_x = shares(place.x);
  const std::array<float, 2> along_y = shares(place.y);
  const std::array<float, 2> along_z = shares(place.z);
  for (std::size_t z = 0; z < 2; ++z) {
    for (std::size_t y = 0; y < 2; ++y) {
      const std::size_t row = (whole(place.z) + z) * counts_[1] + whole(place.y) + y;
      for (std::size_t x = 0; x < 2; ++x) {
        visit(row * counts_[0] + whole(place.x) + x, along_z[z] * along_y[y] * along_x[x]);
      }
    }
  }
}

void Openness::Cover::survey(std::span<const Skin> skins, const Extent& extent,
                             double wanted_side) {
  // The grid is snapped to world space, or the occlusion would flicker from frame to frame.
  for (side_ = wanted_side;; side_ *= 2) {
    const Extent padded = extent.padded((kLookOut + 1) * side_);
    double cells = 1;
    for (int axis = 0; axis < 3; ++axis) {
      origin_[axis] = side_ * std::floor(padded.low[axis] / side_);
      counts_[axis] = 1 + static_cast<std::size_t>((padded.high[axis] - origin_[axis]) / side_);
      cells *= static_cast<double>(counts_[axis]);
    }
    if (cells <= kMostCells) break;
  }
  cover_.assign(counts_[0] * counts_[1] * counts_[2], 0);
  for (const Skin& skin : skins) {
    const double voxel = skin.plan->voxel_size / side_;
    const auto area = static_cast<float>(kAreaOfAVertex * voxel * voxel);
    for (const Skin::Vertex& vertex : skin.vertices) {
      for_corners(to_point(vertex.position),
                  [&](std::size_t index, float weight) { cover_[index] += weight * area; });
    }
  }
}

float Openness::Cover::before(const Skin::Vertex& vertex) const {
  float cover = 0;
  for_corners(to_point(vertex.position) + (kLookOut * side_) * to_point(vertex.normal),
              [&](std::size_t index, float weight) { cover += weight * cover_[index]; });
  return cover;
}

void Openness::survey(std::span<const Skin> skins, const Workers& workers) {
  Extent extent;
  double radius = HUGE_VAL;
  for (const Skin& skin : skins) {
    radius = std::min(radius, skin.plan->feature_size);
    for (const Skin::Vertex& vertex : skin.vertices) extent.include(to_point(vertex.position));
  }
  if (extent.low.x > extent.high.x) return;
  workers.for_each(covers_.size(), 1,
                   [&](std::size_t k) { covers_[k].survey(skins, extent, kSides[k] * radius); });
}

float Openness::at(const Skin::Vertex& vertex) const {
  float openness = 1;
  for (const Cover& cover : covers_) openness /= 1 + 1.5F * cover.before(vertex);
  return openness;
}

}  // namespace shoal::core::render
