#include "core/sim/measure/groups.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include "core/model/state/frame.hpp"

namespace shoal::core {
namespace {

/// Integer cell coordinates in the order z, y, x. Doubles, so that no distant point overflows.
using CellKey = std::array<double, 3>;

/// A grid whose cells are so small that all points in one are linked. Only occupied cells exist.
class SparseGrid {
 public:
  SparseGrid(std::vector<Vec3> points, double link, const World& world)
      : world_(world), link_(link), points_(std::move(points)) {
    for (int axis = 0; axis < world.dimensions; ++axis) {
      side_[axis] = 0.999 * link / std::sqrt(world.dimensions);
      if (world.boundary == Boundary::kWrap) {
        period_[axis] = std::ceil(world.size[axis] / side_[axis]);
        side_[axis] = world.size[axis] / period_[axis];
      }
      reach_[axis] = static_cast<int>(std::min(std::ceil(link / side_[axis]), 4.0));
    }
    std::vector<std::pair<CellKey, Vec3>> keyed;
    keyed.reserve(points_.size());
    for (const Vec3 point : points_) keyed.emplace_back(key_of(point), point);
    std::ranges::stable_sort(keyed, {}, &std::pair<CellKey, Vec3>::first);
    for (std::size_t i = 0; i < keyed.size(); ++i) {
      points_[i] = keyed[i].second;
      if (i > 0 && keyed[i].first == keys_.back()) continue;
      keys_.push_back(keyed[i].first);
      starts_.push_back(i);
    }
    starts_.push_back(points_.size());
  }

  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] std::span<const Vec3> points(std::size_t cell) const {
    return {points_.data() + starts_[cell], points_.data() + starts_[cell + 1]};
  }

  /// Visits a half stencil: of two cells that may be linked, at least one is visited from the
  /// other.
  template <class Visit>
  void for_each_near(std::size_t cell, const Visit& visit) const {
    const auto [z, y, x] = keys_[cell];
    for (int dz = 0; dz <= reach_[2]; ++dz) {
      for (int dy = dz == 0 ? 0 : -reach_[1]; dy <= reach_[1]; ++dy) {
        const auto visit_row = [&, z = z, y = y](double middle) {
          const CellKey first{wrapped(z + dz, 2), wrapped(y + dy, 1), middle - reach_[0]};
          const CellKey last{first[0], first[1], middle + reach_[0]};
          for (auto key = std::ranges::lower_bound(keys_, first);
               key != keys_.end() && *key <= last; ++key) {
            visit(static_cast<std::size_t>(key - keys_.begin()));
          }
        };
        visit_row(x);
        if (period_.x > 0 && x < reach_[0]) visit_row(x + period_.x);
        if (period_.x > 0 && x + reach_[0] >= period_.x) visit_row(x - period_.x);
      }
    }
  }

  [[nodiscard]] bool are_linked(std::size_t cell, std::size_t other) const {
    return std::ranges::any_of(points(cell), [&](Vec3 a) {
      return std::ranges::any_of(points(other), [&](Vec3 b) {
        const Vec3d offset = world_.minimum_image(to_vec3d(a) - to_vec3d(b));
        return dot(offset, offset) < link_ * link_;
      });
    });
  }

 private:
  [[nodiscard]] double wrapped(double number, int axis) const {
    return period_[axis] == 0 ? number
                              : number - period_[axis] * std::floor(number / period_[axis]);
  }

  [[nodiscard]] CellKey key_of(Vec3 point) const {
    CellKey key{};
    for (int axis = 0; axis < world_.dimensions; ++axis) {
      key[2 - axis] = wrapped(std::floor(to_vec3d(point)[axis] / side_[axis]), axis);
    }
    return key;
  }

  const World& world_;
  double link_;
  Vec3d side_;
  Vec3d period_;  ///< in cells, or 0
  std::array<int, 3> reach_{};
  std::vector<Vec3> points_;  ///< by cell
  std::vector<CellKey> keys_;
  std::vector<std::size_t> starts_;
};

using CellLink = std::pair<std::size_t, std::size_t>;

/// The points of the group of cell `first`, each at the periodic image next to those that it is
/// linked to. `links` is a spanning forest, with each link in both directions.
std::vector<Vec3> unwrap(const SparseGrid& grid, std::vector<CellLink> links, std::size_t first,
                         const World& world) {
  struct Visit {
    std::size_t cell;
    std::size_t parent;
    Vec3d near;  ///< an unwrapped point of the parent
  };
  std::ranges::sort(links);
  std::vector<Vec3> points;
  std::vector<Visit> pending = {{first, first, to_vec3d(grid.points(first)[0])}};
  while (!pending.empty()) {
    const auto [cell, parent, near] = pending.back();
    pending.pop_back();
    for (const Vec3 point : grid.points(cell))
      points.push_back(to_vec3(near + world.minimum_image(to_vec3d(point) - near)));
    for (const CellLink& link : std::ranges::equal_range(links, cell, {}, &CellLink::first)) {
      if (link.second != parent) pending.push_back({link.second, cell, to_vec3d(points.back())});
    }
  }
  return points;
}

}  // namespace

Groups find_groups(std::vector<Vec3> points, double link, const World& world) {
  if (points.empty()) return {};
  const SparseGrid grid(std::move(points), link, world);
  std::vector<std::size_t> parents(grid.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](std::size_t cell) {
    for (; parents[cell] != cell; cell = parents[cell]) parents[cell] = parents[parents[cell]];
    return cell;
  };
  Groups groups{.count = grid.size()};
  std::vector<CellLink> links;
  for (std::size_t cell = 0; cell < grid.size(); ++cell) {
    grid.for_each_near(cell, [&](std::size_t other) {
      if (root_of(cell) == root_of(other) || !grid.are_linked(cell, other)) return;
      parents[root_of(other)] = root_of(cell);
      --groups.count;
      if (world.boundary == Boundary::kWrap)
        links.insert(links.end(), {{cell, other}, {other, cell}});
    });
  }

  std::vector<std::size_t> sizes(grid.size());
  for (std::size_t cell = 0; cell < grid.size(); ++cell) {
    sizes[root_of(cell)] += grid.points(cell).size();
  }
  const auto largest = static_cast<std::size_t>(std::ranges::max_element(sizes) - sizes.begin());
  if (world.boundary == Boundary::kWrap) {
    groups.largest = unwrap(grid, std::move(links), largest, world);
    return groups;
  }
  for (std::size_t cell = 0; cell < grid.size(); ++cell) {
    if (root_of(cell) != largest) continue;
    std::ranges::copy(grid.points(cell), std::back_inserter(groups.largest));
  }
  return groups;
}

}  // namespace shoal::core
