// An approximate linear assignment. Both sets are split at their medians side by side, and then
// pairs swap partners within the cells of many random partitions.
#include "core/sim/sites/assignment.hpp"

#include <algorithm>
#include <numeric>

#include "core/geometry/transform.hpp"

namespace shoal::core {
namespace {

constexpr std::size_t kAssignmentCell = 48;
constexpr std::uint32_t kAssignmentRounds = 24;

struct Ranked {
  double key;
  std::uint32_t index;

  auto operator<=>(const Ranked&) const = default;
};

/// Moves the half that lies lower along `direction` to the front. The order is total, so the halves
/// are the same with any standard library.
template <class PointOf>
void split_at_median(std::span<Ranked> items, const Vec3d& direction, const PointOf& point_of) {
  for (Ranked& item : items) item.key = dot(point_of(item.index), direction);
  std::nth_element(items.begin(), items.begin() + std::ssize(items) / 2, items.end(),
                   std::less<>());
}

class Assignment {
 public:
  Assignment(std::span<const Vec3d> from, std::span<const Vec3d> to)
      : from_(from), to_(to), partners_(from.size()) {
    std::vector<Ranked> sources = all_items();
    std::vector<Ranked> goals = all_items();
    bisect(sources, goals);
  }

  void refine(Random random, const ThreadPool& workers) {
    std::vector<Ranked> items = all_items();
    std::vector<std::span<Ranked>> cells;
    partition(items, random.uniform(), random, cells);
    workers.for_each(cells.size(), 16, [&](std::size_t k) { swap_partners(cells[k]); });
  }

  std::vector<std::uint32_t> take() && { return std::move(partners_); }

 private:
  [[nodiscard]] std::vector<Ranked> all_items() const {
    std::vector<Ranked> items(from_.size());
    for (std::uint32_t k = 0; k < items.size(); ++k) items[k].index = k;
    return items;
  }

  void bisect(std::span<Ranked> sources, std::span<Ranked> goals) {
    if (sources.size() == 1) partners_[sources[0].index] = goals[0].index;
    if (sources.size() <= 1) return;
    Aabb bounds;
    for (const Ranked& goal : goals) bounds.include(to_[goal.index]);
    const Vec3d size = bounds.size();
    const Vec3d axis =
        Affine().axes[size.x == max_component(size) ? 0 : (size.y >= size.z ? 1 : 2)];
    split_at_median(sources, axis, [&](std::uint32_t k) { return from_[k]; });
    split_at_median(goals, axis, [&](std::uint32_t k) { return to_[k]; });
    const std::size_t half = sources.size() / 2;
    bisect(sources.first(half), goals.first(half));
    bisect(sources.subspan(half), goals.subspan(half));
  }

  /// By the point at `fraction` of each path.
  void partition(std::span<Ranked> items, double fraction, Random& random,
                 std::vector<std::span<Ranked>>& cells) const {
    if (items.size() <= kAssignmentCell) return cells.push_back(items);
    split_at_median(items, random.in_cube(3), [&](std::uint32_t k) {
      return from_[k] + fraction * (to_[partners_[k]] - from_[k]);
    });
    partition(items.first(items.size() / 2), fraction, random, cells);
    partition(items.subspan(items.size() / 2), fraction, random, cells);
  }

  void swap_partners(std::span<Ranked> cell) {
    std::ranges::sort(cell, {}, &Ranked::index);
    for (int pass = 0, swaps = 1; pass < 4 && swaps > 0; ++pass) {
      swaps = 0;
      for (std::size_t a = 0; a < cell.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) swaps += swap_if_shorter(cell[a].index, cell[b].index);
      }
    }
  }

  int swap_if_shorter(std::uint32_t a, std::uint32_t b) {
    if (dot(from_[a] - from_[b], to_[partners_[a]] - to_[partners_[b]]) >= 0) return 0;
    std::swap(partners_[a], partners_[b]);
    return 1;
  }

  std::span<const Vec3d> from_;
  std::span<const Vec3d> to_;
  std::vector<std::uint32_t> partners_;
};

}  // namespace

std::vector<std::uint32_t> assign_points(std::span<const Vec3d> from, std::span<const Vec3d> to,
                                         RandomKey key, const ThreadPool& workers) {
  Assignment assignment(from, to);
  for (std::uint32_t round = 0; round < kAssignmentRounds; ++round)
    assignment.refine({key, round}, workers);
  return std::move(assignment).take();
}

}  // namespace shoal::core
