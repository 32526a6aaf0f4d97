#pragma once

#include <cstdint>
#include <span>

#include "core/cpu/accumulators.hpp"
#include "core/cpu/search/cluster_tree.hpp"
#include "core/cpu/search_plan.hpp"

namespace shoal::core::cpu {

/// A range of positions within a vector column.
struct PointRange {
  const VectorColumn& positions;
  IndexRange range;
};

/// The kernels that a long-range law has in addition to its pair kernel.
struct LongRangeKernels {
  /// Writes the field of all sources at each actor into `field`, starting at index `first`.
  void (*sum_directly)(const LawData& law, PointRange actors, PointRange sources,
                       VectorColumn& field, std::size_t first);
  /// Writes the field for some groups of the actors' tree, in tree order. Clusters whose error is
  /// within about `budget` are approximated. Returns the number of terms summed.
  std::uint64_t (*sum_by_tree)(const LawData& law, const ClusterTree& actors,
                               std::span<const std::uint32_t> groups, const ClusterTree& sources,
                               float budget, VectorColumn& field);
};

/// Sums a long-range law over all pairs: directly, or by a Barnes-Hut tree if that meets the law's
/// tolerance. Only allocations carry over between steps.
class FarField {
 public:
  /// Approximate.
  static std::size_t bytes_per_agent(int dimensions);

  /// Computes the field at each actor of the pass, and flags actors that coincide with a source.
  /// Returns the number of pairs and clusters summed.
  std::uint64_t sum(const LongRangeKernels& kernels, const LawData& law, const Pass& pass,
                    const State& state, Column<std::uint8_t>& flags, const ThreadPool& workers);

  /// Indexed like the state. Valid only for the actors.
  [[nodiscard]] const VectorColumn& field() const { return field_; }

 private:
  void flag_coincident(const Pass& pass, const State& state, Column<std::uint8_t>& flags,
                       const ThreadPool& workers) const;

  ClusterTree actors_;
  ClusterTree sources_;  ///< unused if they are the actors
  VectorColumn sorted_;  ///< the field, in the order of the actors' tree
  VectorColumn field_;
};

}  // namespace shoal::core::cpu
