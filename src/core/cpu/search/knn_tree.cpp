#include "core/cpu/search/knn_tree.hpp"

namespace shoal::core::cpu {

void KnnTree::sort_in_place(const SpeciesMask& members, State& state, State& scratch,
                            const ThreadPool& workers) {
  find_order(members, state, workers);
  order_.resize(state.size());
  for (std::size_t i = 0, next = size(); next < state.size(); ++i) {
    if (members[state.species[i]] == 0) order_[next++] = static_cast<std::uint32_t>(i);
  }
  gather(state, order_, state.size(), GatherColumns::kAll, scratch, workers);
  std::swap(state, scratch);
  agents_ = &state;
  fit_boxes(workers);
}

void KnnTree::sort_copy(const SpeciesMask& members, const State& state, const ThreadPool& workers) {
  find_order(members, state, workers);
  gather(state, order_, size(), GatherColumns::kSeenByNeighbors, copy_, workers);
  agents_ = &copy_;
  fit_boxes(workers);
}

void KnnTree::find_order(const SpeciesMask& members, const State& state,
                         const ThreadPool& workers) {
  hilbert_.assign(state, members, workers);
  hilbert_.sort_fully({0, size()}, workers);
  order_.resize(size());
  workers.for_each(size(), kLightGrain,
                   [&](std::size_t i) { order_[i] = hilbert_.state_index(i); });
}

/// Agents at one point are sorted next to each other, by id. It counts only as far as any search
/// needs.
std::uint32_t KnnTree::duplicates_before(std::size_t first) const {
  const auto position = [&](std::size_t i) { return to_vec3(agents_->position.get(i)); };
  const std::size_t most = std::min<std::size_t>(first, kMaxNeighbors + 1);
  if (position(first - most) == position(first)) return most;
  std::uint32_t count = 0;
  while (position(first - count - 1) == position(first)) ++count;
  return count;
}

void KnnTree::fit_boxes(const ThreadPool& workers) {
  const auto padded = [](std::size_t count) {
    return (count + kBranches - 1) / kBranches * kBranches;
  };
  const std::size_t blocks = (size() + kBlock - 1) / kBlock;
  levels_.resize(1);
  levels_[0].assign(padded(blocks), {});
  workers.for_each(blocks, kLightGrain / kBlock, [&](std::size_t block) {
    Box box;
    for (std::size_t i = block * kBlock; i < std::min((block + 1) * kBlock, size()); ++i) {
      for (int axis = 0; axis < 3; ++axis) {
        const float at = agents_->position[std::min(axis, agents_->dimensions - 1)][i];
        box.low[axis] = std::min(box.low[axis], at);
        box.high[axis] = std::max(box.high[axis], at);
      }
    }
    box.duplicates = box.low == box.high ? duplicates_before(block * kBlock) : 0;
    levels_[0][block] = box;
  });
  while (levels_.back().size() > kBranches) {
    std::vector<Box> above(padded(levels_.back().size() / kBranches));
    for (std::size_t b = 0; b < levels_.back().size(); ++b) {
      Box& parent = above[b / kBranches];
      parent.duplicates = std::min(parent.duplicates, levels_.back()[b].duplicates);
      for (int axis = 0; axis < 3; ++axis) {
        parent.low[axis] = std::min(parent.low[axis], levels_.back()[b].low[axis]);
        parent.high[axis] = std::max(parent.high[axis], levels_.back()[b].high[axis]);
      }
    }
    levels_.push_back(std::move(above));
  }
}

}  // namespace shoal::core::cpu
