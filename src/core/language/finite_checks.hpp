#pragma once

#include "core/language/symbolic.hpp"

namespace shoal::core::language {

/// Derives the conditions under which values have failed to be finite.
///
/// Most operations pass an infinity or a NaN on, so one test of a statement's value finds it, and
/// the pair loop needs none. Only where an operation could hide one, as a comparison does, is the
/// operand tested too. A branch or a neighbor that is not chosen never counts.
class FiniteChecks {
 public:
  /// It covers the nodes that the graph has now.
  explicit FiniteChecks(Graph& graph);

  /// Whether this value, or one that it was computed from, is not finite.
  [[nodiscard]] mask has_failed(real value, bool is_condition) const;

 private:
  struct Failure {
    mask in_value{0.0};  ///< the node's own value shows it
    mask hidden{0.0};    ///< it does not

    [[nodiscard]] mask either() const { return hidden || in_value; }
  };

  [[nodiscard]] Failure failure_of(NodeId id) const;
  [[nodiscard]] Failure of_reduction(NodeId id) const;
  [[nodiscard]] Failure of_arithmetic(NodeId id) const;

  Graph& graph_;
  std::vector<Failure> failures_;
};

}  // namespace shoal::core::language
