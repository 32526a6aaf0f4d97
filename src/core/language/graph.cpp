#include "core/language/graph.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace shoal::core::language {
namespace {

unsigned dependence_of_load(Op op) {
  if (op >= Op::kOffset && op <= Op::kInverseDistance) return Node::kOnOffset;
  if (op >= Op::kIsNeighbor && op <= Op::kPairDraw) return Node::kOnNeighbor;
  return op >= Op::kPosition && op <= Op::kDraw ? Node::kOnAgent : 0U;
}

}  // namespace

Graph::Graph() {
  literal(0);
  literal(1);
}

NodeId Graph::literal(double value) { return intern({.op = Op::kLiteral, .literal = value}); }

NodeId Graph::load(Op op, int index) { return intern({.op = op, .index = index}); }

std::optional<double> Graph::literal_of(NodeId id) const {
  return nodes_[id].op == Op::kLiteral ? std::optional(nodes_[id].literal) : std::nullopt;
}

NodeId Graph::make(Op op, Operands operands) {
  std::fill(operands.begin() + operand_count(op), operands.end(), kZero);
  if (op == Op::kOther && nodes_[operands[0]].is_uniform()) return operands[0];
  if (!is_arithmetic(op)) return intern({op, operands});
  if (const auto id = fold(op, operands)) return *id;
  if (const auto id = simplify_arithmetic(op, operands[0], operands[1])) return *id;
  if (const auto id = simplify_logic(op, operands)) return *id;
  if (const auto id = lift_to_neighbor(op, operands)) return *id;
  if (const auto id = cancel_origin(op, operands[0], operands[1])) return *id;
  if (const auto id = gather_terms(op, operands[0], operands[1])) return *id;
  return intern({op, operands});
}

NodeId Graph::intern(const Instruction& instruction) {
  const Op op = instruction.op;
  const auto [entry, is_new] =
      ids_.try_emplace({op, instruction.operands, instruction.index, instruction.literal},
                       static_cast<NodeId>(nodes_.size()));
  if (!is_new) return entry->second;
  Node node{instruction, dependence_of_load(op)};
  for (int k = 0; k < operand_count(op); ++k) {
    const Node& operand = nodes_[instruction.operands[k]];
    node.depends |= operand.depends;
    node.stage = std::max(node.stage, operand.stage);
    node.may_fail = node.may_fail || operand.may_fail;
  }
  if (op == Op::kMayFail || op == Op::kTested) node.may_fail = op == Op::kMayFail;
  if (op == Op::kOther) node.depends = Node::kOnNeighbor;
  if (op == Op::kSum || op == Op::kLargest) {
    node.depends = Node::kOnAgent;
    ++node.stage;
  }
  nodes_.push_back(node);
  return entry->second;
}

/// A result that is not finite is left for the run, which stops only if its branch is chosen.
std::optional<NodeId> Graph::fold(Op op, const Operands& operands) {
  std::array<double, 4> values{};
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (!literal_of(operands[k])) return std::nullopt;
    values[k] = nodes_[operands[k]].literal;
  }
  const double result = apply_operation(op, values);
  return std::abs(result) <= FLT_MAX ? std::optional(literal(result)) : std::nullopt;
}

/// What depends on the neighbor alone is computed once for each agent, and not for each pair.
std::optional<NodeId> Graph::lift_to_neighbor(Op op, Operands operands) {
  bool has_other = false;
  for (NodeId& operand : operands) {
    if (nodes_[operand].is_uniform()) continue;
    if (nodes_[operand].op != Op::kOther) return std::nullopt;
    operand = nodes_[operand].operands[0];
    has_other = true;
  }
  return has_other ? std::optional(make(Op::kOther, {make(op, operands)})) : std::nullopt;
}

/// Far from zero, `position` is a small coordinate plus the world's origin. A difference or a
/// comparison takes the origin from the other side instead, and so loses no precision.
std::optional<NodeId> Graph::cancel_origin(Op op, NodeId a, NodeId b) {
  if (op != Op::kSubtract && op != Op::kLess && op != Op::kLessOrEqual) return std::nullopt;
  const auto is_far = [&](NodeId id) {
    const Node& node = nodes_[id];
    return node.op == Op::kAdd && nodes_[node.operands[0]].op == Op::kPosition &&
           std::abs(literal_of(node.operands[1]).value_or(0)) > 0;
  };
  const bool is_first = is_far(a) && nodes_[b].is_uniform();
  if (!is_first && !(is_far(b) && nodes_[a].is_uniform())) return std::nullopt;
  const Operands parts = nodes_[is_first ? a : b].operands;
  const NodeId moved = make(Op::kSubtract, {is_first ? b : a, parts[1]});
  return is_first ? make(op, {parts[0], moved}) : make(op, {moved, parts[0]});
}

/// In a function of the offset, (x + a) + b becomes x + (a + b) if that takes a and b out of the
/// pair loop. So does a difference, or a product.
std::optional<NodeId> Graph::gather_terms(Op op, NodeId a, NodeId b) {
  const auto is_sum = [](Op any) { return any == Op::kAdd || any == Op::kSubtract; };
  const Node inner = nodes_[a];
  const bool is_product = op == Op::kMultiply && inner.op == op;
  if (!(is_product || (is_sum(op) && is_sum(inner.op))) || (inner.depends & Node::kOnOffset) == 0 ||
      nodes_[b].is_per_pair() || nodes_[inner.operands[1]].is_per_pair()) {
    return std::nullopt;
  }
  const Op between = is_product ? op : (op == inner.op ? Op::kAdd : Op::kSubtract);
  return make(inner.op, {inner.operands[0], make(between, {inner.operands[1], b})});
}

std::optional<NodeId> Graph::simplify_arithmetic(Op op, NodeId a, NodeId b) {
  if ((op == Op::kAdd || op == Op::kSubtract) && b == kZero) return a;
  if ((op == Op::kMultiply || op == Op::kDivide) && b == kOne) return a;
  if ((op == Op::kAdd && a == kZero) || (op == Op::kMultiply && a == kOne)) return b;
  if (op == Op::kMultiply && (a == kZero || b == kZero) && !nodes_[a + b].may_fail) return kZero;
  if (op == Op::kTested && !nodes_[a].may_fail) return a;
  if ((op == Op::kNegate || op == Op::kNot) && nodes_[a].op == op) return nodes_[a].operands[0];
  return std::nullopt;
}

std::optional<NodeId> Graph::simplify_logic(Op op, const Operands& operands) {
  const auto [a, b, c, d] = operands;
  if (op == Op::kMultiplyAdd && (a <= kOne || b <= kOne || c == kZero))
    return make(Op::kAdd, {make(Op::kMultiply, {a, b}), c});
  if (op == Op::kSelect && (a <= kOne || (b == c && !nodes_[a].may_fail)))
    return a == kZero ? c : b;
  if (op != Op::kAnd && op != Op::kOr) return std::nullopt;
  const NodeId neutral = op == Op::kAnd ? kOne : kZero;
  if (a <= kOne) return a == neutral ? b : a;
  if (b == neutral || b == a) return a;
  return b <= kOne && !nodes_[a].may_fail ? std::optional(b) : std::nullopt;
}

}  // namespace shoal::core::language
