#pragma once

#include <cstdint>
#include <span>

#include "core/cpu/search/cluster_tree.hpp"
#include "core/cpu/effects.hpp"
#include "core/cpu/plan.hpp"

namespace shoal::core::cpu {

/// Some of the positions in a set of columns.
struct Points {
  const Vectors& positions;
  Span span;
};

/// What a law of the far field is compiled to, besides its law of pairs.
struct FieldKernels {
  /// Writes the field of all the sources at each actor, to `field` from place `first` on.
  void (*sum_directly)(const LawData& law, Points actors, Points sources, Vectors& field,
                       std::size_t first);
  /// The same for some groups of a tree, each agent to its own place, by lumping the clusters
  /// that err by about `budget` at most. Returns how many pairs and clusters it summed.
  std::uint64_t (*sum_by_tree)(const LawData& law, const ClusterTree& actors,
                               std::span<const std::uint32_t> groups, const ClusterTree& sources,
                               float budget, Vectors& field);
};

/// Sums a law over all pairs, in the fastest way that keeps within its tolerance. It carries
/// nothing from one step to the next but memory.
class FarField {
 public:
  /// Roughly what it takes for each agent.
  static std::size_t bytes_per_agent(int dimensions);

  /// Finds the field at each actor of the pass, and marks those that lie exactly on a source.
  /// Returns how many pairs and clusters it summed.
  std::uint64_t sum(const FieldKernels& kernels, const LawData& law, const Pass& pass,
                    const State& state, Column<std::uint8_t>& marks, const Workers& workers);

  /// By place in the state. Only the actors' is set.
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
