#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/cpu/search/curve_order.hpp"

namespace shoal::core::cpu {

/// A contiguous range of nearby agents, with its bounds and its moments up to the quadrupole.
struct ClusterNode {
  using Triple = std::array<float, 3>;

  Triple center;
  float radius;  ///< bounds the distance of its agents from the center
  Triple rest;   ///< centroid - center, which matters for a tiny clump
  float count;
  Triple squares;       ///< the sums of xx, yy and zz about the centroid
  float spread;         ///< the sum of `squares`
  Triple products;      ///< the sums of xy, yz and zx
  std::uint32_t nodes;  ///< includes itself; its two children follow it, depth first
  Triple low;
  std::uint32_t begin;
  Triple high;
  std::uint32_t end;

  [[nodiscard]] bool is_leaf() const { return nodes == 1; }
  [[nodiscard]] Span span() const { return {begin, end}; }
};

/// A binary Barnes-Hut tree over the agents of some species. It depends only on their positions,
/// not on storage order or thread count. Coincident agents are adjacent.
class ClusterTree {
 public:
  /// There must be at least one member. Reuses the memory of the previous build.
  void build(const State& state, const SpeciesSet& members, const Workers& workers);

  [[nodiscard]] std::size_t size() const { return order_.size(); }
  /// In tree order.
  [[nodiscard]] const Vectors& positions() const { return positions_; }
  /// The index in the state of the tree's `i`-th agent.
  [[nodiscard]] std::uint32_t place(std::size_t i) const { return order_.place(i); }
  [[nodiscard]] const Column<ClusterNode>& nodes() const { return nodes_; }
  /// The nodes whose agents share one traversal. They partition the agents, in order.
  [[nodiscard]] const std::vector<std::uint32_t>& groups() const { return groups_; }

  /// The number of agents exactly at a position, capped at 2.
  [[nodiscard]] int count_at(const Point& place) const;

 private:
  /// A node near the root, or a subtree that one thread builds.
  struct Piece {
    Span span;
    bool is_branch = false;
    std::size_t first_node = 0;
  };

  void divide(Span span, const Workers& workers);
  template <int D>
  void grow(const State& state, Span span, std::vector<ClusterNode>& nodes, const Workers& workers);

  CurveOrder order_;
  Vectors positions_;
  std::vector<Piece> pieces_;                       ///< depth first
  std::vector<std::vector<ClusterNode>> branches_;  ///< by task
  Column<ClusterNode> nodes_;
  std::vector<std::uint32_t> groups_;
};

}  // namespace shoal::core::cpu
