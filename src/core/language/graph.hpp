#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>

#include "core/language/program.hpp"

namespace shoal::core::language {

using NodeId = int;

/// One scalar value of the data-flow graph. Its operands are earlier nodes.
struct Node : Instruction {
  /// What its value depends on, as bit flags. With none, it is the same for all agents.
  enum Dependence : unsigned { kOnAgent = 1, kOnNeighbor = 2, kOnOffset = 4 };

  unsigned depends = 0;
  int stage = 0;          ///< how many pair passes must come before it
  bool may_fail = false;  ///< whether it follows from a `kMayFail` that is not yet tested

  [[nodiscard]] bool is_uniform() const { return depends == 0; }
  [[nodiscard]] bool is_per_pair() const { return depends > kOnAgent; }
};

/// Builds the graph, folding constants and sharing equal nodes. No rewrite depends on a parameter's
/// value, so a later keyframe cannot change the rounding of an earlier step.
class Graph {
 public:
  using Operands = std::array<NodeId, 4>;

  static constexpr NodeId kZero = 0;
  static constexpr NodeId kOne = 1;

  Graph();

  NodeId literal(double value);
  NodeId load(Op op, int index = 0);
  NodeId make(Op op, Operands operands);

  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[id]; }
  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }
  [[nodiscard]] std::optional<double> literal_of(NodeId id) const;

 private:
  NodeId intern(const Instruction& instruction);
  std::optional<NodeId> fold(Op op, const Operands& operands);
  std::optional<NodeId> lift_to_neighbor(Op op, Operands operands);
  std::optional<NodeId> cancel_origin(Op op, NodeId a, NodeId b);
  std::optional<NodeId> simplify_arithmetic(Op op, NodeId a, NodeId b);
  std::optional<NodeId> gather_terms(Op op, NodeId a, NodeId b);
  std::optional<NodeId> simplify_logic(Op op, const Operands& operands);

  std::vector<Node> nodes_;
  std::map<std::tuple<Op, Operands, int, double>, NodeId> ids_;
};

}  // namespace shoal::core::language
