#include "core/language/finite_checks.hpp"

namespace shoal::core::language {
namespace {

constexpr std::array kPassedOn = {
#define SHOAL_OPERATION(op, operands, passed_on, value) passed_on,
#include "core/language/operations.inl"
#undef SHOAL_OPERATION
};

mask is_not_finite(real x) { return {make(Op::kIsNotFinite, x)}; }

}  // namespace

FiniteChecks::FiniteChecks(Graph& graph) : graph_(graph) {
  const auto count = static_cast<NodeId>(graph.nodes().size());
  for (NodeId id = 0; id < count; ++id)
    failures_.push_back(graph[id].may_fail ? failure_of(id) : Failure());
}

mask FiniteChecks::has_failed(real value, bool is_condition) const {
  const mask hidden = failures_[value.in(graph_)].hidden;
  return is_condition ? hidden : hidden || is_not_finite(value);
}

FiniteChecks::Failure FiniteChecks::failure_of(NodeId id) const {
  const Node node = graph_[id];
  const auto [a, b, c, d] = node.operands;
  const mask first{real(graph_, a)};
  const auto of_other = [&](mask condition) {
    return mask{real(graph_, graph_.make(Op::kOther, {condition.value.in(graph_)}))};
  };
  const auto chosen = [&](mask Failure::*part) {
    return mask{select(first, (failures_[node.operands[1]].*part).value,
                       (failures_[node.operands[2]].*part).value)};
  };
  switch (node.op) {
    case Op::kMayFail:
      return {is_not_finite({graph_, id}), failures_[a].hidden};
    case Op::kOther:
      return {of_other(failures_[a].in_value), of_other(failures_[a].hidden)};
    case Op::kSelect:
      return {chosen(&Failure::in_value), failures_[a].hidden || chosen(&Failure::hidden)};
    case Op::kAnd:
      return {.hidden = failures_[a].hidden || (first && failures_[b].hidden)};
    case Op::kOr:
      return {.hidden = failures_[a].hidden || (!first && failures_[b].hidden)};
    case Op::kSum:
    case Op::kLargest:
      return of_reduction(id);
    default:
      return of_arithmetic(id);
  }
}

FiniteChecks::Failure FiniteChecks::of_reduction(NodeId id) const {
  const Node node = graph_[id];
  const auto [condition, scale, value, factor] = node.operands;
  const mask in_term = node.op == Op::kSum ? failures_[scale].hidden || failures_[value].hidden
                                           : failures_[value].either();
  // A term that fails for every agent and neighbor alike is not worth a sum of its own.
  const bool is_uniform =
      graph_[in_term.value.in(graph_)].is_uniform() && graph_[condition].op == Op::kIsNeighbor;
  const mask in_pair = failures_[condition].hidden || (mask{real(graph_, condition)} && in_term);
  const bool is_needed = !is_uniform && in_pair.value.in(graph_) != Graph::kZero;
  return {is_not_finite({graph_, id}),
          is_needed ? make(Op::kSum, in_pair.value, 1.0, 1.0, 1.0) > 0.0 : in_term};
}

FiniteChecks::Failure FiniteChecks::of_arithmetic(NodeId id) const {
  const Node node = graph_[id];
  Failure failure;
  for (int k = 0; k < operand_count(node.op); ++k) {
    const Failure& operand = failures_[node.operands[k]];
    const bool is_passed_on = k < kPassedOn[static_cast<std::size_t>(node.op)];
    failure.hidden = failure.hidden || (is_passed_on ? operand.hidden : operand.either());
    if (is_passed_on) failure.in_value = failure.in_value || operand.in_value;
  }
  return failure;
}

}  // namespace shoal::core::language
