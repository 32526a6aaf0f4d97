#pragma once

#include <array>
#include <vector>

#include "core/cpu/search/curve_order.hpp"

namespace shoal::core::cpu {

/// An implicit BVH over the Hilbert-sorted agents of some species, for k-nearest-neighbor searches
/// at any distance.
///
/// Box b of level 0 bounds the agents from b·kBlock on. Box b of a higher level bounds the boxes
/// from b·kBranches on in the level below. So there are no pointers, and each block fills a vector.
class TreeIndex {
 public:
  static constexpr std::size_t kBlock = 16;
  static constexpr std::size_t kBranches = 8;

  /// Empty by default, and so far from every point.
  struct Box {
    std::array<float, 3> low = {1e30F, 1e30F, 1e30F};
    std::array<float, 3> high = {-1e30F, -1e30F, -1e30F};
  };

  /// Sorts the state itself, with non-members at the end.
  void sort_in_place(const SpeciesSet& members, State& state, State& spare, const Workers& workers);
  /// Keeps a sorted copy of the members.
  void sort_copy(const SpeciesSet& members, const State& state, const Workers& workers);

  [[nodiscard]] const State& agents() const { return *agents_; }
  /// The number of members, which come first in `agents()`.
  [[nodiscard]] std::size_t size() const { return curve_.size(); }
  /// The index in the state of each of `agents()`. Null if they are the state.
  [[nodiscard]] const std::uint32_t* places() const {
    return agents_ == &copy_ ? order_.data() : nullptr;
  }
  /// From the leaves up. Each is padded to a multiple of `kBranches`; the last has exactly that.
  [[nodiscard]] const std::vector<std::vector<Box>>& levels() const { return levels_; }

 private:
  void find_order(const SpeciesSet& members, const State& state, const Workers& workers);
  void fit_boxes(const Workers& workers);

  CurveOrder curve_;
  Column<std::uint32_t> order_;  ///< state indices, in sorted order
  State copy_;
  const State* agents_ = nullptr;
  std::vector<std::vector<Box>> levels_;
};

}  // namespace shoal::core::cpu
