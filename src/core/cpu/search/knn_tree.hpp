#pragma once

#include <array>
#include <vector>

#include "core/cpu/search/hilbert_sort.hpp"

namespace shoal::core::cpu {

/// An implicit BVH over the Hilbert-sorted agents of some species, for k-nearest-neighbor searches
/// at any distance.
///
/// Box b of level 0 bounds the agents from b·kBlock on. Box b of a higher level bounds the boxes
/// from b·kBranches on in the level below. So there are no pointers, and each block fills a vector.
class KnnTree {
 public:
  static constexpr std::size_t kBlock = 16;
  static constexpr std::size_t kBranches = 8;

  /// Empty by default, and so far from every point.
  struct Box {
    std::array<float, 3> low = {1e30F, 1e30F, 1e30F};
    std::array<float, 3> high = {-1e30F, -1e30F, -1e30F};
    /// Each of its agents shares its position with at least this many that have lower ids. A search
    /// for fewer skips the box, so that a crowd at one point is not compared pair by pair.
    std::uint32_t duplicates = UINT32_MAX;
  };

  /// Sorts the state itself, with non-members at the end.
  void sort_in_place(const SpeciesMask& members, State& state, State& scratch,
                     const ThreadPool& workers);
  /// Keeps a sorted copy of the members.
  void sort_copy(const SpeciesMask& members, const State& state, const ThreadPool& workers);

  [[nodiscard]] const State& agents() const { return *agents_; }
  /// The number of members, which come first in `agents()`.
  [[nodiscard]] std::size_t size() const { return hilbert_.size(); }
  /// The index in the state of each of `agents()`. Null if they are the state.
  [[nodiscard]] const std::uint32_t* state_indices() const {
    return agents_ == &copy_ ? order_.data() : nullptr;
  }
  /// From the leaves up. Each is padded to a multiple of `kBranches`; the last has exactly that.
  [[nodiscard]] const std::vector<std::vector<Box>>& levels() const { return levels_; }

 private:
  void find_order(const SpeciesMask& members, const State& state, const ThreadPool& workers);
  void fit_boxes(const ThreadPool& workers);
  [[nodiscard]] std::uint32_t duplicates_before(std::size_t first) const;

  HilbertSort hilbert_;
  Column<std::uint32_t> order_;  ///< state indices, in sorted order
  State copy_;
  const State* agents_ = nullptr;
  std::vector<std::vector<Box>> levels_;
};

}  // namespace shoal::core::cpu
