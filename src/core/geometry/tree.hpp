#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/layout.hpp"
#include "core/geometry/transform.hpp"

namespace shoal::core {

/// A flattened bounding volume hierarchy.
struct Tree {
  /// Ends with a sentinel, whose `first` is the number of items.
  std::vector<Node> nodes;
  /// The items' indices in the input, in the order of the leaves.
  std::vector<std::uint32_t> order;

  [[nodiscard]] int node_count() const { return static_cast<int>(nodes.size()) - 1; }
};

/// Splits by the surface-area heuristic, over bins (Wald 2007), until no leaf has more than
/// `leaf_size` items. The same boxes give the same tree on every machine.
Tree build_tree(std::span<const Extent> items, std::size_t leaf_size);

inline Extent extent_of(const Node& node) { return {to_point(node.low), to_point(node.high)}; }

}  // namespace shoal::core
