#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/cpu/search/curve_order.hpp"

namespace shoal::core::cpu {

/// A run of agents that lie together, with what a law of the far field needs to take them as one.
struct ClusterNode {
  using Triple = std::array<float, 3>;

  Triple center;
  float radius;  ///< none of its agents is further from the center
  Triple rest;   ///< from there to their centroid, for a clump so small that rounding matters
  float count;
  Triple squares;       ///< the sums of xx, yy and zz about the centroid
  float spread;         ///< and their sum
  Triple products;      ///< the sums of xy, yz and zx
  std::uint32_t nodes;  ///< itself and all below it. Its two children follow it, depth first
  Triple low;
  std::uint32_t begin;
  Triple high;
  std::uint32_t end;

  [[nodiscard]] bool is_leaf() const { return nodes == 1; }
  [[nodiscard]] Span span() const { return {begin, end}; }
};

/// The agents of some species in a binary tree. It follows from their positions alone: neither
/// their order in the state nor the threads change it. Agents that coincide lie side by side.
class ClusterTree {
 public:
  /// At least one agent must belong. It keeps its memory from one build to the next.
  void build(const State& state, const SpeciesSet& members, const Workers& workers);

  [[nodiscard]] std::size_t size() const { return order_.size(); }
  /// In the order of the tree.
  [[nodiscard]] const Vectors& positions() const { return positions_; }
  /// Where its `i`-th agent lies in the state.
  [[nodiscard]] std::uint32_t place(std::size_t i) const { return order_.place(i); }
  [[nodiscard]] const Column<ClusterNode>& nodes() const { return nodes_; }
  /// The nodes whose agents share one walk of a tree. They cover it, in order.
  [[nodiscard]] const std::vector<std::uint32_t>& groups() const { return groups_; }

  /// How many of its agents lie exactly at a place, counted up to 2.
  [[nodiscard]] int count_at(const Point& place) const;

 private:
  /// A node near the root, or else a branch that one thread grows.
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
  std::vector<std::vector<ClusterNode>> branches_;  ///< by piece
  Column<ClusterNode> nodes_;
  std::vector<std::uint32_t> groups_;
};

}  // namespace shoal::core::cpu
