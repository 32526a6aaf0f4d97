#include "core/cpu/search/cluster_tree.hpp"

#include <algorithm>
#include <cmath>

namespace shoal::core::cpu {
namespace {

constexpr std::size_t kMaxLeafSize = 16;
constexpr std::size_t kMaxGroupSize = 64;

Vec3d to_double3(const ClusterNode::Float3& parts) { return {parts[0], parts[1], parts[2]}; }

ClusterNode::Float3 to_float3(const Vec3d& point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)};
}

/// A node's moments in double precision, while they are summed.
struct Moments {
  Vec3d centroid;
  Vec3d squares;
  Vec3d products;
  double radius = 0;

  void add(const Vec3d& offset, double count) {
    squares = add_scaled(squares, count, offset * offset);
    products = add_scaled(products, count, offset * Vec3d(offset.y, offset.z, offset.x));
  }

  [[nodiscard]] ClusterNode to_node(IndexRange range, const Vec3d& low, const Vec3d& high,
                                    std::uint32_t nodes) const {
    const ClusterNode::Float3 center = to_float3(centroid);
    const Vec3d residual = centroid - to_double3(center);
    const double to_corner = length(max(high - centroid, centroid - low));
    const double rounding = std::abs(residual.x) + std::abs(residual.y) + std::abs(residual.z);
    return {.center = center,
            .radius = static_cast<float>(std::min(radius, to_corner) + 2 * rounding),
            .center_residual = to_float3(residual),
            .count = static_cast<float>(range.size()),
            .squares = to_float3(squares),
            .trace = static_cast<float>(squares.x + squares.y + squares.z),
            .products = to_float3(products),
            .subtree_size = nodes,
            .low = to_float3(low),
            .begin = static_cast<std::uint32_t>(range.begin),
            .high = to_float3(high),
            .end = static_cast<std::uint32_t>(range.end)};
  }
};

template <int D>
ClusterNode make_leaf(const VectorColumn& positions, IndexRange range) {
  const auto at = [&](std::size_t i) {
    return Vec3d(positions[0][i], positions[1][i], D == 3 ? positions[2][i] : 0.0F);
  };
  const Vec3d first = at(range.begin);
  Vec3d low = first;
  Vec3d high = first;
  Vec3d sum;
  for (std::size_t i = range.begin; i < range.end; ++i) {
    low = min(low, at(i));
    high = max(high, at(i));
    sum = sum + (at(i) - first);
  }
  Moments moments{.centroid = add_scaled(first, 1 / static_cast<double>(range.size()), sum)};
  double furthest = 0;
  for (std::size_t i = range.begin; i < range.end; ++i) {
    const Vec3d offset = at(i) - moments.centroid;
    moments.add(offset, 1);
    furthest = std::max(furthest, dot(offset, offset));
  }
  moments.radius = std::sqrt(furthest);
  return moments.to_node(range, low, high, 1);
}

/// Combines the subtree that starts at `first` with the subtree that follows it.
ClusterNode make_parent(const ClusterNode* first) {
  const ClusterNode& a = *first;
  const ClusterNode& b = first[a.subtree_size];
  const auto centroid_of = [](const ClusterNode& n) {
    return to_double3(n.center) + to_double3(n.center_residual);
  };
  const double fraction = static_cast<double>(b.range().size()) / (b.end - a.begin);
  Moments moments{.centroid = add_scaled(centroid_of(a), fraction, centroid_of(b) - centroid_of(a)),
                  .squares = to_double3(a.squares) + to_double3(b.squares),
                  .products = to_double3(a.products) + to_double3(b.products)};
  for (const ClusterNode* child : {&a, &b}) {
    const Vec3d offset = centroid_of(*child) - moments.centroid;
    moments.add(offset, child->count);
    moments.radius = std::max(moments.radius, length(offset) + child->radius);
  }
  return moments.to_node({a.begin, b.end}, min(to_double3(a.low), to_double3(b.low)),
                         max(to_double3(a.high), to_double3(b.high)),
                         1 + a.subtree_size + b.subtree_size);
}

}  // namespace

void ClusterTree::build(const State& state, const SpeciesMask& members, const ThreadPool& workers) {
  order_.assign(state, members, workers);
  positions_.resize(size(), state.dimensions);
  tasks_.clear();
  split_top({0, size()}, workers);

  subtrees_.resize(tasks_.size());
  workers.for_each(tasks_.size(), 1, [&](std::size_t k) {
    subtrees_[k].clear();
    if (!tasks_[k].is_subtree) return;
    const auto builder =
        state.dimensions == 2 ? &ClusterTree::build_subtree<2> : &ClusterTree::build_subtree<3>;
    (this->*builder)(state, tasks_[k].range, subtrees_[k], workers);
  });
  std::size_t count = 0;
  for (std::size_t k = 0; k < tasks_.size(); ++k) {
    tasks_[k].first_node = count;
    count += tasks_[k].is_subtree ? subtrees_[k].size() : 1;
  }
  nodes_.resize(count);
  workers.for_each(tasks_.size(), 1, [&](std::size_t k) {
    std::ranges::copy(subtrees_[k], &nodes_[tasks_[k].first_node]);
  });
  for (std::size_t k = tasks_.size(); k-- > 0;) {
    const auto& task = tasks_[k];
    if (!task.is_subtree) nodes_[task.first_node] = make_parent(&nodes_[task.first_node + 1]);
  }

  groups_.clear();
  for (std::uint32_t n = 0; n < nodes_.size();) {
    const bool is_group = nodes_[n].is_leaf() || nodes_[n].range().size() <= kMaxGroupSize;
    if (is_group) groups_.push_back(n);
    n += is_group ? nodes_[n].subtree_size : 1;
  }
}

void ClusterTree::split_top(IndexRange range, const ThreadPool& workers) {
  const std::optional<std::size_t> middle =
      range.size() > kLightGrain ? order_.split(range, workers) : std::nullopt;
  tasks_.push_back({range, !middle});
  if (!middle) return;
  split_top({range.begin, *middle}, workers);
  split_top({*middle, range.end}, workers);
}

template <int D>
void ClusterTree::build_subtree(const State& state, IndexRange range,
                                std::vector<ClusterNode>& nodes, const ThreadPool& workers) {
  const std::optional<std::size_t> middle =
      range.size() > kMaxLeafSize ? order_.split(range, workers) : std::nullopt;
  if (middle) {
    const std::size_t parent = nodes.size();
    nodes.emplace_back();
    build_subtree<D>(state, {range.begin, *middle}, nodes, workers);
    build_subtree<D>(state, {*middle, range.end}, nodes, workers);
    nodes[parent] = make_parent(&nodes[parent + 1]);
    return;
  }
  order_.sort_leaf(range);
  for (std::size_t i = range.begin; i < range.end; ++i) {
    for (int axis = 0; axis < D; ++axis) positions_[axis][i] = state.position[axis][state_index(i)];
  }
  nodes.push_back(make_leaf<D>(positions_, range));
}

int ClusterTree::count_at(const Vec3d& position) const {
  int count = 0;
  for (std::size_t n = 0; n < nodes_.size();) {
    const ClusterNode& node = nodes_[n];
    const bool contains =
        max_component(max(to_double3(node.low) - position, position - to_double3(node.high))) <= 0;
    n += contains ? 1 : node.subtree_size;
    for (std::size_t i = node.begin; contains && node.is_leaf() && i < node.end && count < 2; ++i) {
      count += max_component(abs(positions_.get(i) - position)) == 0 ? 1 : 0;
    }
  }
  return count;
}

}  // namespace shoal::core::cpu
