#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/geometry/collision_types.hpp"
#include "core/geometry/transform.hpp"

namespace shoal::core {

/// A flattened bounding volume hierarchy.
struct Bvh {
  /// Ends with a sentinel, whose `first` is the number of items.
  std::vector<BvhNode> nodes;
  /// The items' indices in the input, in the order of the leaves.
  std::vector<std::uint32_t> order;

  [[nodiscard]] int node_count() const { return static_cast<int>(nodes.size()) - 1; }
};

/// Splits by the surface-area heuristic, over bins (Wald 2007), until no leaf has more than
/// `leaf_size` items. The same boxes give the same tree on every machine.
Bvh build_bvh(std::span<const Aabb> items, std::size_t leaf_size);

inline Aabb node_bounds(const BvhNode& node) { return {to_vec3d(node.low), to_vec3d(node.high)}; }

}  // namespace shoal::core
