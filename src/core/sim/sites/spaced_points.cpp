#include "core/sim/sites/spaced_points.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/geometry/transform.hpp"

namespace shoal::core {

SpacedPoints::SpacedPoints(double spacing, std::size_t expected)
    : spacing_(spacing), heads_(std::bit_ceil(2 * expected + 16), -1) {}

// A cell is twice the spacing wide, so the ball round a point reaches two along each axis.
std::size_t SpacedPoints::bucket_of(const Vec3d& point) const {
  std::uint64_t hash = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double cell = std::clamp(std::floor(point[axis] / (2 * spacing_)), -1e18, 1e18);
    hash = (hash + static_cast<std::int64_t>(cell)) * 0x9E3779B97F4A7C15U;
    hash ^= hash >> 29U;
  }
  return hash & (heads_.size() - 1);
}

bool SpacedPoints::has_room(const Vec3d& point) const {
  const Aabb reach = Aabb{point, point}.padded(spacing_);
  for (unsigned corner = 0; corner < 8; ++corner) {
    for (std::int32_t k = heads_[bucket_of(reach.corner(corner))]; k >= 0; k = entries_[k].next) {
      const Vec3d offset = entries_[k].point - point;
      if (dot(offset, offset) < spacing_ * spacing_) return false;
    }
  }
  return true;
}

void SpacedPoints::add(const Vec3d& point) {
  std::int32_t& head = heads_[bucket_of(point)];
  entries_.push_back({point, head});
  head = static_cast<std::int32_t>(entries_.size() - 1);
}

std::vector<std::uint32_t> thin_evenly(std::span<const Vec3d> candidates, std::size_t count) {
  std::vector<std::uint32_t> best(count);
  std::iota(best.begin(), best.end(), 0);
  Aabb bounds;
  for (const Vec3d& point : candidates) bounds.include(point);
  if (count == 0 || count == candidates.size() || length(bounds.size()) == 0) return best;

  // Bisects the logarithm of the widest spacing that leaves enough.
  double high = length(bounds.size());
  double low = 0.25 * high / static_cast<double>(count);
  for (int round = 0; round < 9; ++round) {
    const double spacing = std::sqrt(low * high);
    SpacedPoints taken(spacing, count);
    std::vector<std::uint32_t> chosen;
    for (std::uint32_t k = 0; k < candidates.size() && chosen.size() < count; ++k) {
      if (!taken.has_room(candidates[k])) continue;
      taken.add(candidates[k]);
      chosen.push_back(k);
    }
    (chosen.size() == count ? low : high) = spacing;
    if (chosen.size() == count) best = std::move(chosen);
  }
  return best;
}

}  // namespace shoal::core
