#include "core/cpu/search/cluster_tree.hpp"

#include <algorithm>
#include <cmath>

namespace shoal::core::cpu {
namespace {

constexpr std::size_t kMostInLeaf = 16;
constexpr std::size_t kMostInGroup = 64;

Point point_of(const ClusterNode::Triple& parts) { return {parts[0], parts[1], parts[2]}; }

ClusterNode::Triple triple_of(const Point& point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)};
}

/// A node's moments in double precision, while they are summed.
struct Moments {
  Point centroid;
  Point squares;
  Point products;
  double radius = 0;

  void add(const Point& offset, double count) {
    squares = add_scaled(squares, count, offset * offset);
    products = add_scaled(products, count, offset * Point(offset.y, offset.z, offset.x));
  }

  [[nodiscard]] ClusterNode node(Span span, const Point& low, const Point& high,
                                 std::uint32_t nodes) const {
    const ClusterNode::Triple center = triple_of(centroid);
    const Point rest = centroid - point_of(center);
    const double to_corner = length(max(high - centroid, centroid - low));
    const double rounding = std::abs(rest.x) + std::abs(rest.y) + std::abs(rest.z);
    return {.center = center,
            .radius = static_cast<float>(std::min(radius, to_corner) + 2 * rounding),
            .rest = triple_of(rest),
            .count = static_cast<float>(span.size()),
            .squares = triple_of(squares),
            .spread = static_cast<float>(squares.x + squares.y + squares.z),
            .products = triple_of(products),
            .nodes = nodes,
            .low = triple_of(low),
            .begin = static_cast<std::uint32_t>(span.begin),
            .high = triple_of(high),
            .end = static_cast<std::uint32_t>(span.end)};
  }
};

template <int D>
ClusterNode leaf_of(const Vectors& positions, Span span) {
  const auto at = [&](std::size_t i) {
    return Point(positions[0][i], positions[1][i], D == 3 ? positions[2][i] : 0.0F);
  };
  const Point first = at(span.begin);
  Point low = first;
  Point high = first;
  Point sum;
  for (std::size_t i = span.begin; i < span.end; ++i) {
    low = min(low, at(i));
    high = max(high, at(i));
    sum = sum + (at(i) - first);
  }
  Moments moments{.centroid = add_scaled(first, 1 / static_cast<double>(span.size()), sum)};
  double furthest = 0;
  for (std::size_t i = span.begin; i < span.end; ++i) {
    const Point offset = at(i) - moments.centroid;
    moments.add(offset, 1);
    furthest = std::max(furthest, dot(offset, offset));
  }
  moments.radius = std::sqrt(furthest);
  return moments.node(span, low, high, 1);
}

/// Combines the subtree that starts at `first` with the subtree that follows it.
ClusterNode parent_of(const ClusterNode* first) {
  const ClusterNode& a = *first;
  const ClusterNode& b = first[a.nodes];
  const auto centroid_of = [](const ClusterNode& n) {
    return point_of(n.center) + point_of(n.rest);
  };
  const double share = static_cast<double>(b.span().size()) / (b.end - a.begin);
  Moments moments{.centroid = add_scaled(centroid_of(a), share, centroid_of(b) - centroid_of(a)),
                  .squares = point_of(a.squares) + point_of(b.squares),
                  .products = point_of(a.products) + point_of(b.products)};
  for (const ClusterNode* child : {&a, &b}) {
    const Point offset = centroid_of(*child) - moments.centroid;
    moments.add(offset, child->count);
    moments.radius = std::max(moments.radius, length(offset) + child->radius);
  }
  return moments.node({a.begin, b.end}, min(point_of(a.low), point_of(b.low)),
                      max(point_of(a.high), point_of(b.high)), 1 + a.nodes + b.nodes);
}

}  // namespace

void ClusterTree::build(const State& state, const SpeciesSet& members, const Workers& workers) {
  order_.assign(state, members, workers);
  positions_.resize(size(), state.dimensions);
  pieces_.clear();
  divide({0, size()}, workers);

  branches_.resize(pieces_.size());
  workers.for_each(pieces_.size(), 1, [&](std::size_t k) {
    branches_[k].clear();
    if (!pieces_[k].is_branch) return;
    const auto grower = state.dimensions == 2 ? &ClusterTree::grow<2> : &ClusterTree::grow<3>;
    (this->*grower)(state, pieces_[k].span, branches_[k], workers);
  });
  std::size_t count = 0;
  for (std::size_t k = 0; k < pieces_.size(); ++k) {
    pieces_[k].first_node = count;
    count += pieces_[k].is_branch ? branches_[k].size() : 1;
  }
  nodes_.resize(count);
  workers.for_each(pieces_.size(), 1, [&](std::size_t k) {
    std::ranges::copy(branches_[k], &nodes_[pieces_[k].first_node]);
  });
  for (std::size_t k = pieces_.size(); k-- > 0;) {
    const auto& piece = pieces_[k];
    if (!piece.is_branch) nodes_[piece.first_node] = parent_of(&nodes_[piece.first_node + 1]);
  }

  groups_.clear();
  for (std::uint32_t n = 0; n < nodes_.size();) {
    const bool is_group = nodes_[n].is_leaf() || nodes_[n].span().size() <= kMostInGroup;
    if (is_group) groups_.push_back(n);
    n += is_group ? nodes_[n].nodes : 1;
  }
}

void ClusterTree::divide(Span span, const Workers& workers) {
  const std::optional<std::size_t> middle =
      span.size() > kLightGrain ? order_.cut(span, workers) : std::nullopt;
  pieces_.push_back({span, !middle});
  if (!middle) return;
  divide({span.begin, *middle}, workers);
  divide({*middle, span.end}, workers);
}

template <int D>
void ClusterTree::grow(const State& state, Span span, std::vector<ClusterNode>& nodes,
                       const Workers& workers) {
  const std::optional<std::size_t> middle =
      span.size() > kMostInLeaf ? order_.cut(span, workers) : std::nullopt;
  if (middle) {
    const std::size_t parent = nodes.size();
    nodes.emplace_back();
    grow<D>(state, {span.begin, *middle}, nodes, workers);
    grow<D>(state, {*middle, span.end}, nodes, workers);
    nodes[parent] = parent_of(&nodes[parent + 1]);
    return;
  }
  order_.settle(span);
  for (std::size_t i = span.begin; i < span.end; ++i) {
    for (int axis = 0; axis < D; ++axis) positions_[axis][i] = state.position[axis][place(i)];
  }
  nodes.push_back(leaf_of<D>(positions_, span));
}

int ClusterTree::count_at(const Point& place) const {
  int count = 0;
  for (std::size_t n = 0; n < nodes_.size();) {
    const ClusterNode& node = nodes_[n];
    const bool holds =
        greatest_part(max(point_of(node.low) - place, place - point_of(node.high))) <= 0;
    n += holds ? 1 : node.nodes;
    for (std::size_t i = node.begin; holds && node.is_leaf() && i < node.end && count < 2; ++i) {
      count += greatest_part(abs(positions_.get(i) - place)) == 0 ? 1 : 0;
    }
  }
  return count;
}

}  // namespace shoal::core::cpu
