#pragma once

#include <cstdint>
#include <span>

#include "core/cpu/search/cluster_tree.hpp"
#include "core/cpu/effects.hpp"
#include "core/cpu/plan.hpp"

namespace shoal::core::cpu {

/// A range of positions within a vector column.
struct Points {
  const Vectors& positions;
  Span span;
};

/// The kernels that a long-range law has in addition to its pair kernel.
struct FieldKernels {
  /// Writes the field of all sources at each actor into `field`, starting at index `first`.
  void (*sum_directly)(const LawData& law, Points actors, Points sources, Vectors& field,
                       std::size_t first);
  /// Writes the field for some groups of the actors' tree, in tree order. Clusters whose error is
  /// within about `budget` are approximated. Returns the number of terms summed.
  std::uint64_t (*sum_by_tree)(const LawData& law, const ClusterTree& actors,
                               std::span<const std::uint32_t> groups, const ClusterTree& sources,
                               float budget, Vectors& field);
};

/// Sums a long-range law over all pairs: directly, or by a Barnes-Hut tree if that meets the law's
/// tolerance. Only allocations carry over between steps.
class FarField {
 public:
  /// Approximate.
  static std::size_t bytes_per_agent(int dimensions);

  /// Computes the field at each actor of the pass, and flags actors that coincide with a source.
  /// Returns the number of pairs and clusters summed.
  std::uint64_t sum(const FieldKernels& kernels, const LawData& law, const Pass& pass,
                    const State& state, Column<std::uint8_t>& marks, const Workers& workers);

  /// Indexed like the state. Valid only for the actors.
  [[nodiscard]] const Vectors& field() const { return field_; }

 private:
  void mark_coinciding(const Pass& pass, const State& state, Column<std::uint8_t>& marks,
                       const Workers& workers) const;

  ClusterTree actors_;
  ClusterTree sources_;  ///< unused if they are the actors
  Vectors sorted_;       ///< the field, in the order of the actors' tree
  Vectors field_;
};

}  // namespace shoal::core::cpu
