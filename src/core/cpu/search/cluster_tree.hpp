#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/cpu/search/hilbert_sort.hpp"

namespace shoal::core::cpu {

/// A contiguous range of nearby agents, with its bounds and its moments up to the quadrupole.
struct ClusterNode {
  using Float3 = std::array<float, 3>;

  Float3 center;
  float radius;            ///< bounds the distance of its agents from the center
  Float3 center_residual;  ///< centroid - center, which matters for a tiny clump
  float count;
  Float3 squares;              ///< the sums of xx, yy and zz about the centroid
  float trace;                 ///< the sum of `squares`
  Float3 products;             ///< the sums of xy, yz and zx
  std::uint32_t subtree_size;  ///< includes itself; its two children follow it, depth first
  Float3 low;
  std::uint32_t begin;
  Float3 high;
  std::uint32_t end;

  [[nodiscard]] bool is_leaf() const { return subtree_size == 1; }
  [[nodiscard]] IndexRange range() const { return {begin, end}; }
};

/// A binary Barnes-Hut tree over the agents of some species. It depends only on their positions,
/// not on storage order or thread count. Coincident agents are adjacent.
class ClusterTree {
 public:
  /// There must be at least one member. Reuses the memory of the previous build.
  void build(const State& state, const SpeciesMask& members, const ThreadPool& workers);

  [[nodiscard]] std::size_t size() const { return order_.size(); }
  /// In tree order.
  [[nodiscard]] const VectorColumn& positions() const { return positions_; }
  /// The index in the state of the tree's `i`-th agent.
  [[nodiscard]] std::uint32_t state_index(std::size_t i) const { return order_.state_index(i); }
  [[nodiscard]] const Column<ClusterNode>& nodes() const { return nodes_; }
  /// The nodes whose agents share one traversal. They partition the agents, in order.
  [[nodiscard]] const std::vector<std::uint32_t>& groups() const { return groups_; }

  /// The number of agents exactly at a position, capped at 2.
  [[nodiscard]] int count_at(const Vec3d& position) const;

 private:
  /// A node near the root, or a subtree that one thread builds.
  struct BuildTask {
    IndexRange range;
    bool is_subtree = false;
    std::size_t first_node = 0;
  };

  void split_top(IndexRange range, const ThreadPool& workers);
  template <int D>
  void build_subtree(const State& state, IndexRange range, std::vector<ClusterNode>& nodes,
                     const ThreadPool& workers);

  HilbertSort order_;
  VectorColumn positions_;
  std::vector<BuildTask> tasks_;                    ///< depth first
  std::vector<std::vector<ClusterNode>> subtrees_;  ///< by task
  Column<ClusterNode> nodes_;
  std::vector<std::uint32_t> groups_;
};

}  // namespace shoal::core::cpu
