#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/model/state/state.hpp"

namespace shoal::core::cpu {

/// Sorts the agents of a row by x, and by id where that ties. One instance serves one thread.
class RowSorter {
 public:
  explicit RowSorter(const State& agents) : x_(agents.position[0].data()), id_(agents.id.data()) {}

  /// `indices` are those of the row's agents in the state.
  void sort(std::span<std::uint32_t> indices);

 private:
  struct Entry {
    float x;
    std::uint32_t index;
  };

  [[nodiscard]] bool before(const Entry& a, const Entry& b) const {
    return a.x < b.x || (a.x == b.x && id_[a.index] < id_[b.index]);
  }
  void scatter_into_slices(std::span<const std::uint32_t> indices);

  const float* x_;
  const std::uint32_t* id_;
  Column<float> xs_;
  Column<std::uint32_t> slice_of_;
  Column<std::uint32_t> place_in_slice_;
  Column<std::uint32_t> slice_starts_;
  Column<Entry> entries_;
};

}  // namespace shoal::core::cpu
