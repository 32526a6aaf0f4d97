#include "visual/mesh/smoothing_groups.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace shoal::visual {
namespace {

/// The face normal at a corner, weighted by the corner's angle.
Vec3d weighted_normal(std::span<const Vec3> corners, std::size_t corner) {
  const auto edge = [&](std::size_t k) {
    return to_vec3d(corners[corner - corner % 3 + (corner + k) % 3]) - to_vec3d(corners[corner]);
  };
  const Vec3d normal = cross(edge(1), edge(2));
  const double size = length(normal);
  return size > 0 ? (std::atan2(size, dot(edge(1), edge(2))) / size) * normal : normal;
}

}  // namespace

SmoothingGroups::SmoothingGroups(std::span<const Vec3> corners, double min_cosine)
    : group_of(corners.size()) {
  const auto position_of = [&](std::uint32_t k) {
    return std::tuple(corners[k].x, corners[k].y, corners[k].z);
  };
  std::vector<std::uint32_t> order(corners.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, position_of);

  std::vector<Vec3d> sums;  // of the groups at the current position
  for (std::size_t k = 0; k < order.size(); ++k) {
    if (k > 0 && position_of(order[k]) != position_of(order[k - 1])) sums.clear();
    const Vec3d normal = weighted_normal(corners, order[k]);
    auto sum = std::ranges::find_if(sums, [&](const Vec3d& other) {
      return dot(other, normal) >= min_cosine * length(other) * length(normal);
    });
    if (sum == sums.end()) {
      sum = sums.insert(sum, Vec3d());
      ++count;
    }
    *sum = *sum + normal;
    group_of[order[k]] = count - (sums.end() - sum);
  }
}

std::vector<Vec3d> SmoothingGroups::normals(std::span<const Vec3> corners) const {
  std::vector<Vec3d> sums(count);
  for (std::size_t k = 0; k < corners.size(); ++k) {
    sums[group_of[k]] = sums[group_of[k]] + weighted_normal(corners, k);
  }
  for (Vec3d& sum : sums) {
    if (const double size = length(sum); size > 0) sum = (1 / size) * sum;
  }
  return sums;
}

}  // namespace shoal::visual
