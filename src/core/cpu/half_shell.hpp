#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/cpu/search/cell_list.hpp"

namespace shoal::core::cpu {

/// What one task adds to the fields of some ranges of a cell list. The ranges may overlap.
class PartialField {
 public:
  /// Returns where to write each axis of another range. A whole vector may be written at its end.
  std::array<float*, 3> append(IndexRange agents);
  /// Adds the ranges in their order, and then forgets them. See `CellList::state_indices`.
  void move_into(VectorColumn& field, const std::uint32_t* state_indices, int dimensions);

  Column<float> reactions;  ///< scratch memory, which a task finds and leaves zero

 private:
  std::vector<IndexRange> ranges_;
  std::array<Column<float>, 3> values_;
};

/// Sums a central force, evaluating each pair once. The pair's first agent computes both forces,
/// so a task also contributes to agents outside its own range.
///
/// The tasks depend only on the number of agents, and their results are added in task order. So
/// the sums are the same on any number of threads.
class HalfShellSum {
 public:
  /// Evaluates the pairs whose first agent is in a range. Returns the number examined.
  using Task = std::function<std::uint64_t(IndexRange, PartialField&)>;

  /// Returns the number of pairs examined.
  std::uint64_t sum(const CellList& agents, std::size_t state_size, const Task& task,
                    const ThreadPool& workers);

  /// Indexed like the state.
  [[nodiscard]] const VectorColumn& field() const { return field_; }

 private:
  VectorColumn field_;
  std::vector<PartialField> spares_;
};

}  // namespace shoal::core::cpu
