#include "core/language/fusion.hpp"

namespace shoal::core::language {
namespace {

bool is_pair_op(const Graph& graph, NodeId id, Op op) {
  return graph[id].op == op && graph[id].is_per_pair();
}

/// ±product ± addend. Only one of them may be negated.
NodeId multiply_add(Graph& graph, NodeId product, bool negates_product, NodeId addend,
                    bool negates_addend) {
  auto [a, b, unused_c, unused_d] = graph[product].operands;
  if (is_pair_op(graph, b, Op::kAbs)) std::swap(a, b);
  const auto signed_if = [&](bool negates, NodeId id) {
    return negates ? graph.make(Op::kNegate, {id}) : id;
  };
  if (is_pair_op(graph, a, Op::kAbs) && !graph[b].is_per_pair() && !graph[addend].is_per_pair()) {
    return graph.make(Op::kAbsMultiplyAdd, {graph[a].operands[0], signed_if(negates_product, b),
                                            signed_if(negates_addend, addend)});
  }
  const Op op = negates_product ? Op::kNegatedMultiplyAdd
                                : (negates_addend ? Op::kMultiplySubtract : Op::kMultiplyAdd);
  return graph.make(op, {a, b, addend});
}

NodeId fused(Graph& graph, Op op, const Graph::Operands& operands) {
  const auto [a, b, c, d] = operands;
  if (op == Op::kMayFail || op == Op::kTested) return a;
  if (op == Op::kSelect && is_pair_op(graph, a, Op::kLess))
    return graph.make(Op::kSelectIfLess, {graph[a].operands[0], graph[a].operands[1], b, c});
  if (op == Op::kSum && is_pair_op(graph, b, Op::kMultiply))
    return graph.make(op, {a, graph[b].operands[0], c, graph[b].operands[1]});
  if (op == Op::kAnd && is_pair_op(graph, b, Op::kLess))
    return graph.make(Op::kSelectIfLess,
                      {graph[b].operands[0], graph[b].operands[1], a, Graph::kZero});
  if ((op == Op::kAdd || op == Op::kSubtract) && a != b) {
    if (is_pair_op(graph, a, Op::kMultiply))
      return multiply_add(graph, a, false, b, op == Op::kSubtract);
    if (is_pair_op(graph, b, Op::kMultiply))
      return multiply_add(graph, b, op == Op::kSubtract, a, false);
  }
  return graph.make(op, operands);
}

}  // namespace

std::vector<NodeId> fuse_operations(Graph& graph) {
  std::vector<NodeId> ids(graph.nodes().size());
  for (NodeId id = 0; id < std::ssize(ids); ++id) {
    Node node = graph[id];
    for (NodeId& operand : node.operands) operand = ids[operand];
    ids[id] = operand_count(node.op) == 0 ? id : fused(graph, node.op, node.operands);
  }
  return ids;
}

}  // namespace shoal::core::language
