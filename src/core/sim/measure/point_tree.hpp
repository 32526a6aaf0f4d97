#pragma once

#include <span>

#include "core/cpu/search/knn_tree.hpp"

namespace shoal::core {

/// Bare points in the CPU back end's search tree. They are numbered in the tree's order.
class PointTree {
 public:
  /// Their ids in the tree are `ids`, or else their indices.
  PointTree(std::span<const Vec3> points, int dimensions, const ThreadPool& workers,
            std::span<const std::uint32_t> ids = {}) {
    State state(dimensions, points.size());
    state.velocity = {};
    for (std::uint32_t i = 0; i < points.size(); ++i) {
      state.id[i] = ids.empty() ? i : ids[i];
      state.position.set(i, to_vec3d(points[i]));
    }
    tree_.sort_copy({1}, state, workers);
  }
  PointTree(const PointTree&) = delete;
  PointTree& operator=(const PointTree&) = delete;

  [[nodiscard]] const cpu::KnnTree& tree() const { return tree_; }
  [[nodiscard]] std::size_t size() const { return tree_.size(); }
  Vec3d operator[](std::size_t i) const { return tree_.agents().position.get(i); }

 private:
  cpu::KnnTree tree_;
};

}  // namespace shoal::core
