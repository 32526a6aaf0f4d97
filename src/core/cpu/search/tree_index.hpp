#pragma once

#include <array>
#include <vector>

#include "core/cpu/search/curve_order.hpp"

namespace shoal::core::cpu {

/// The agents of some species in order along a curve, with boxes round runs of them, in which the
/// nearest are found at any distance.
///
/// Box b of level 0 holds the agents from b·kBlock on. Box b of a higher level holds the boxes from
/// b·kBranches on, of the level below. So the tree needs no pointers, and each block fills a
/// vector.
class TreeIndex {
 public:
  static constexpr std::size_t kBlock = 16;
  static constexpr std::size_t kBranches = 8;

  /// By default it is empty, and so far from everything.
  struct Box {
    std::array<float, 3> low = {1e30F, 1e30F, 1e30F};
    std::array<float, 3> high = {-1e30F, -1e30F, -1e30F};
  };

  /// Sorts the state itself, with the agents that do not belong at its end. `spare` is scratch.
  void sort_in_place(const SpeciesSet& members, State& state, State& spare, const Workers& workers);
  /// Keeps a sorted copy of the agents that belong.
  void sort_copy(const SpeciesSet& members, const State& state, const Workers& workers);

  [[nodiscard]] const State& agents() const { return *agents_; }
  /// How many of `agents()`, from the first, belong.
  [[nodiscard]] std::size_t size() const { return curve_.size(); }
  /// Where each of `agents()` lies in the state. Null if they are the state.
  [[nodiscard]] const std::uint32_t* places() const {
    return agents_ == &copy_ ? order_.data() : nullptr;
  }
  /// Each is padded to a multiple of `kBranches`, and the last has just that many.
  [[nodiscard]] const std::vector<std::vector<Box>>& levels() const { return levels_; }

 private:
  void find_order(const SpeciesSet& members, const State& state, const Workers& workers);
  void fit_boxes(const Workers& workers);

  CurveOrder curve_;
  Column<std::uint32_t> order_;  ///< places, in sorted order
  State copy_;
  const State* agents_ = nullptr;
  std::vector<std::vector<Box>> levels_;
};

}  // namespace shoal::core::cpu
