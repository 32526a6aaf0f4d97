#include "core/geometry/bvh.hpp"

#include <algorithm>
#include <array>

namespace shoal::core {
namespace {

constexpr int kBins = 12;
/// Smaller or deeper nodes are split at the median instead.
constexpr std::size_t kMinSahItems = 64;
constexpr int kMaxSahDepth = 40;

struct Item {
  Aabb bounds;
  std::uint32_t index;
};

struct Bin {
  Aabb bounds;
  std::size_t count = 0;

  void add(const Aabb& other, std::size_t items) {
    bounds = {min(bounds.low, other.low), max(bounds.high, other.high)};
    count += items;
  }
  [[nodiscard]] double cost() const {
    const Vec3d size = bounds.size();
    const double area = size.x * size.y + size.y * size.z + size.z * size.x;
    return count == 0 ? 0 : area * static_cast<double>(count);
  }
};

/// Partitions the items between two children, and returns the size of the first.
std::size_t split(std::span<Item> items, int depth) {
  Aabb centers;
  for (const Item& item : items) centers.include(item.bounds.center());
  const Vec3d size = centers.size();
  const int axis = size.x == max_component(size) ? 0 : (size.y >= size.z ? 1 : 2);
  const auto along = [&](const Item& item) { return item.bounds.center()[axis]; };

  if (items.size() < kMinSahItems || depth > kMaxSahDepth || size[axis] == 0) {
    std::ranges::sort(items, {},
                      [&](const Item& item) { return std::pair(along(item), item.index); });
    return items.size() / 2;
  }

  const auto bin_of = [&](const Item& item) {
    return std::min(kBins - 1,
                    static_cast<int>((along(item) - centers.low[axis]) / size[axis] * kBins));
  };
  std::array<Bin, kBins> bins;
  for (const Item& item : items) bins[bin_of(item)].add(item.bounds, 1);
  std::array<double, kBins - 1> costs{};  // of a cut after each bin
  Bin below;
  Bin above;
  for (int k = 0; k < kBins - 1; ++k) {
    below.add(bins[k].bounds, bins[k].count);
    above.add(bins[kBins - 1 - k].bounds, bins[kBins - 1 - k].count);
    costs[k] += below.cost();
    costs[kBins - 2 - k] += above.cost();
  }
  const auto cut = std::ranges::min_element(costs) - costs.begin();
  const auto is_below = [&](const Item& item) { return bin_of(item) <= cut; };
  return std::partition(items.begin(), items.end(), is_below) - items.begin();
}

void add_node(Bvh& bvh, std::span<Item> items, std::size_t leaf_size, int depth) {
  Bin whole;
  for (const Item& item : items) whole.add(item.bounds, 1);
  const std::size_t node = bvh.nodes.size();
  bvh.nodes.push_back({.low = to_vec3(whole.bounds.low),
                       .high = to_vec3(whole.bounds.high),
                       .first = static_cast<int>(bvh.order.size())});
  if (items.size() <= leaf_size) {
    std::ranges::sort(items, {}, &Item::index);
    for (const Item& item : items) bvh.order.push_back(item.index);
  } else {
    const std::size_t half = split(items, depth);
    add_node(bvh, items.first(half), leaf_size, depth + 1);
    add_node(bvh, items.subspan(half), leaf_size, depth + 1);
  }
  bvh.nodes[node].skip = static_cast<int>(bvh.nodes.size());
}

}  // namespace

Bvh build_bvh(std::span<const Aabb> items, std::size_t leaf_size) {
  std::vector<Item> indexed;
  indexed.reserve(items.size());
  for (const Aabb& bounds : items) {
    indexed.push_back({bounds, static_cast<std::uint32_t>(indexed.size())});
  }
  Bvh bvh;
  if (!items.empty()) add_node(bvh, indexed, leaf_size, 0);
  bvh.nodes.push_back({.first = static_cast<int>(items.size())});
  return bvh;
}

}  // namespace shoal::core
