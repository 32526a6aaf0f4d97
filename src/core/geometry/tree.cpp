#include "core/geometry/tree.hpp"

#include <algorithm>
#include <array>

namespace shoal::core {
namespace {

constexpr int kBins = 12;
/// Smaller or deeper nodes are split at the median instead.
constexpr std::size_t kFewItems = 64;
constexpr int kDeepest = 40;

struct Item {
  Extent extent;
  std::uint32_t place;
};

struct Bin {
  Extent extent;
  std::size_t count = 0;

  void add(const Extent& other, std::size_t items) {
    extent = {min(extent.low, other.low), max(extent.high, other.high)};
    count += items;
  }
  [[nodiscard]] double cost() const {
    const Point size = extent.size();
    const double area = size.x * size.y + size.y * size.z + size.z * size.x;
    return count == 0 ? 0 : area * static_cast<double>(count);
  }
};

/// Partitions the items between two children, and returns the size of the first.
std::size_t split(std::span<Item> items, int depth) {
  Extent centers;
  for (const Item& item : items) centers.include(item.extent.center());
  const Point size = centers.size();
  const int axis = size.x == greatest_part(size) ? 0 : (size.y >= size.z ? 1 : 2);
  const auto along = [&](const Item& item) { return item.extent.center()[axis]; };

  if (items.size() < kFewItems || depth > kDeepest || size[axis] == 0) {
    std::ranges::sort(items, {},
                      [&](const Item& item) { return std::pair(along(item), item.place); });
    return items.size() / 2;
  }

  const auto bin_of = [&](const Item& item) {
    return std::min(kBins - 1,
                    static_cast<int>((along(item) - centers.low[axis]) / size[axis] * kBins));
  };
  std::array<Bin, kBins> bins;
  for (const Item& item : items) bins[bin_of(item)].add(item.extent, 1);
  std::array<double, kBins - 1> costs{};  // of a cut after each bin
  Bin below;
  Bin above;
  for (int k = 0; k < kBins - 1; ++k) {
    below.add(bins[k].extent, bins[k].count);
    above.add(bins[kBins - 1 - k].extent, bins[kBins - 1 - k].count);
    costs[k] += below.cost();
    costs[kBins - 2 - k] += above.cost();
  }
  const auto cut = std::ranges::min_element(costs) - costs.begin();
  const auto is_below = [&](const Item& item) { return bin_of(item) <= cut; };
  return std::partition(items.begin(), items.end(), is_below) - items.begin();
}

void add_node(Tree& tree, std::span<Item> items, std::size_t leaf_size, int depth) {
  Bin whole;
  for (const Item& item : items) whole.add(item.extent, 1);
  const std::size_t node = tree.nodes.size();
  tree.nodes.push_back({.low = to_vec3(whole.extent.low),
                        .high = to_vec3(whole.extent.high),
                        .first = static_cast<int>(tree.order.size())});
  if (items.size() <= leaf_size) {
    std::ranges::sort(items, {}, &Item::place);
    for (const Item& item : items) tree.order.push_back(item.place);
  } else {
    const std::size_t half = split(items, depth);
    add_node(tree, items.first(half), leaf_size, depth + 1);
    add_node(tree, items.subspan(half), leaf_size, depth + 1);
  }
  tree.nodes[node].skip = static_cast<int>(tree.nodes.size());
}

}  // namespace

Tree build_tree(std::span<const Extent> items, std::size_t leaf_size) {
  std::vector<Item> placed;
  placed.reserve(items.size());
  for (const Extent& extent : items) {
    placed.push_back({extent, static_cast<std::uint32_t>(placed.size())});
  }
  Tree tree;
  if (!items.empty()) add_node(tree, placed, leaf_size, 0);
  tree.nodes.push_back({.first = static_cast<int>(items.size())});
  return tree;
}

}  // namespace shoal::core
