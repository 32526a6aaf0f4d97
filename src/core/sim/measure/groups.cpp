#include "core/sim/measure/groups.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

namespace shoal::core {
namespace {

constexpr std::size_t kBlock = cpu::KnnTree::kBlock;
constexpr std::size_t kBranches = cpu::KnnTree::kBranches;

/// Point `from`, moved by whole periods, is linked to point `to`.
struct PeriodicLink {
  std::size_t from;
  std::size_t to;
  Vec3d shift;
};

/// Friends-of-friends by a dual-tree traversal (Gray and Moore 2000), from the leaves up. Two nodes
/// that are each known to be connected need only one link, so a dense clump costs no more than a
/// cloud.
class Clustering {
 public:
  Clustering(const PointTree& points, double link, int dimensions)
      : points_(points),
        levels_(points.tree().levels()),
        link_squared_(link * link),
        dimensions_(dimensions),
        parents_(points.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
    for (const auto& level : levels_) is_connected_.emplace_back(level.size());
    link_siblings(levels_.size() - 1, 0);
  }

  /// Adds the links between the points and their periodic image. Returns those that joined groups.
  std::vector<PeriodicLink> link_image(const Vec3d& shift) {
    shift_ = shift;
    const std::size_t top = levels_.size() - 1;
    const IndexRange nodes = siblings(top, 0);
    for (std::size_t a = nodes.begin; a < nodes.end; ++a) {
      for (std::size_t b = nodes.begin; b < nodes.end; ++b) link_nodes(top, a, b);
    }
    return std::exchange(periodic_links_, {});
  }

  /// For each point, the one that stands for its group.
  std::vector<std::uint32_t> roots() {
    for (std::size_t i = 0; i < parents_.size(); ++i) parents_[i] = root_of(i);
    return parents_;
  }

  [[nodiscard]] std::uint64_t pairs_examined() const { return pairs_examined_; }

 private:
  static std::size_t first_point(std::size_t level, std::size_t node) {
    return (node * kBlock) << (std::countr_zero(kBranches) * level);
  }
  [[nodiscard]] IndexRange points_of(std::size_t leaf) const {
    return {leaf * kBlock, std::min((leaf + 1) * kBlock, points_.size())};
  }
  /// The nodes of a level that have this parent, without the padding.
  [[nodiscard]] IndexRange siblings(std::size_t level, std::size_t parent) const {
    const std::size_t count = (points_.size() - 1) / first_point(level, 1) + 1;
    return {parent * kBranches, std::min((parent + 1) * kBranches, count)};
  }

  std::uint32_t root_of(std::size_t i) {
    for (; parents_[i] != i; i = parents_[i]) parents_[i] = parents_[parents_[i]];
    return i;
  }

  void unite(std::size_t i, std::size_t j) {
    const auto [low, high] = std::minmax({root_of(i), root_of(j)});
    if (low == high) return;
    parents_[high] = low;
    if (dot(shift_, shift_) > 0) periodic_links_.push_back({i, j, shift_});
  }

  bool are_linked(const Vec3d& point, std::size_t j) {
    ++pairs_examined_;
    const Vec3d offset = point - points_[j];
    return dot(offset, offset) < link_squared_;
  }

  /// Whether the box from `low` to `high` comes within the link distance of a node's.
  bool reaches(const Vec3d& low, const Vec3d& high, const cpu::KnnTree::Box& box) {
    ++pairs_examined_;
    double squared = 0;
    for (int axis = 0; axis < dimensions_; ++axis) {
      const double gap = std::max({box.low[axis] - high[axis], low[axis] - box.high[axis], 0.0});
      squared += gap * gap;
    }
    return squared < link_squared_;
  }

  /// A leaf may become connected through its neighbors, so it is checked until it is.
  bool is_connected(std::size_t level, std::size_t node) {
    if (level > 0 || is_connected_[0][node] != 0) return is_connected_[level][node] != 0;
    const IndexRange leaf = points_of(node);
    const std::uint32_t root = root_of(leaf.begin);
    for (std::size_t i = leaf.begin + 1; i < leaf.end; ++i) {
      if (root_of(i) != root) return false;
    }
    is_connected_[0][node] = 1;
    return true;
  }

  bool are_one_group(std::size_t level, std::size_t a, std::size_t b) {
    return root_of(first_point(level, a)) == root_of(first_point(level, b)) &&
           is_connected(level, a) && is_connected(level, b);
  }

  /// Adds all links among the points under `parent`. Returns whether they are now one group.
  bool link_siblings(std::size_t level, std::size_t parent) {
    const IndexRange nodes = siblings(level, parent);
    for (std::size_t a = nodes.begin; a < nodes.end; ++a) {
      if (level == 0) {
        link_within_leaf(a);
      } else if (link_siblings(level - 1, a)) {
        is_connected_[level][a] = 1;
      }
      for (std::size_t b = a; b-- > nodes.begin;) link_nodes(level, a, b);
    }
    for (std::size_t a = nodes.begin; a < nodes.end; ++a) {
      if (!are_one_group(level, nodes.begin, a)) return false;
    }
    return true;
  }

  void link_within_leaf(std::size_t node) {
    const IndexRange leaf = points_of(node);
    bool is_whole = true;  // whether the points so far are one group, which takes one link to join
    for (std::size_t i = leaf.begin + 1; i < leaf.end; ++i) {
      bool has_link = false;
      for (std::size_t j = i; j-- > leaf.begin && !(is_whole && has_link);) {
        if (!are_linked(points_[i], j)) continue;
        unite(i, j);
        has_link = true;
      }
      is_whole = is_whole && has_link;
    }
  }

  /// Adds the links between node `a`, shifted, and node `b`.
  void link_nodes(std::size_t level, std::size_t a, std::size_t b) {
    const auto& [low, high, duplicates] = levels_[level][a];
    if (!reaches(Vec3d(low[0], low[1], low[2]) + shift_, Vec3d(high[0], high[1], high[2]) + shift_,
                 levels_[level][b]) ||
        are_one_group(level, a, b))
      return;
    if (level == 0) return link_leaves(a, b);
    const IndexRange children = siblings(level - 1, a);
    const IndexRange others = siblings(level - 1, b);
    for (std::size_t child = children.begin; child < children.end; ++child) {
      for (std::size_t other = others.begin; other < others.end; ++other)
        link_nodes(level - 1, child, other);
    }
  }

  void link_leaves(std::size_t a, std::size_t b) {
    const IndexRange leaf = points_of(a);
    const IndexRange others = points_of(b);
    const bool is_one_enough = is_connected(0, b);
    for (std::size_t i = leaf.begin; i < leaf.end; ++i) {
      if (is_one_enough && root_of(i) == root_of(others.begin)) continue;
      const Vec3d point = points_[i] + shift_;
      if (!reaches(point, point, levels_[0][b])) continue;
      for (std::size_t j = others.begin; j < others.end; ++j) {
        if (!are_linked(point, j)) continue;
        unite(i, j);
        if (is_one_enough) break;
      }
    }
  }

  const PointTree& points_;
  const std::vector<std::vector<cpu::KnnTree::Box>>& levels_;
  double link_squared_;
  int dimensions_;
  Vec3d shift_;
  std::vector<std::uint32_t> parents_;
  std::vector<std::vector<std::uint8_t>> is_connected_;  ///< by level and node; 0 if unknown
  std::vector<PeriodicLink> periodic_links_;
  std::uint64_t pairs_examined_ = 0;
};

/// One of each opposite pair of the shifts to a wrapping world's adjacent images.
std::vector<Vec3d> half_of_adjacent_images(const World& world) {
  std::vector<Vec3d> shifts;
  for (int code = 14; code < 27 && world.boundary == Boundary::kWrap; ++code) {
    const int x = code / 9 - 1;
    const int y = code / 3 % 3 - 1;
    const int z = code % 3 - 1;
    if (world.dimensions == 3 || z == 0) shifts.push_back(Vec3d(x, y, z) * world.size);
  }
  return shifts;
}

/// The shift that puts each piece of a group next to those that it is linked to. `pieces` gives
/// each point's group before the periodic links, which form a spanning forest of the pieces.
std::map<std::uint32_t, Vec3d> unwrap(const std::vector<std::uint32_t>& pieces,
                                      const std::vector<PeriodicLink>& links, std::uint32_t first) {
  std::multimap<std::uint32_t, std::pair<std::uint32_t, Vec3d>> adjacent;
  for (const auto& [from, to, shift] : links) {
    adjacent.insert({pieces[to], {pieces[from], shift}});
    adjacent.insert({pieces[from], {pieces[to], -1.0 * shift}});
  }
  std::map<std::uint32_t, Vec3d> shifts = {{first, Vec3d()}};
  for (std::vector<std::uint32_t> pending = {first}; !pending.empty();) {
    const std::uint32_t piece = pending.back();
    pending.pop_back();
    for (auto [next, end] = adjacent.equal_range(piece); next != end; ++next) {
      const auto& [other, shift] = next->second;
      if (shifts.emplace(other, shifts[piece] + shift).second) pending.push_back(other);
    }
  }
  return shifts;
}

}  // namespace

Groups find_groups(const PointTree& points, double link, const World& world) {
  if (points.size() == 0) return {};
  Clustering clustering(points, link, world.dimensions);
  const std::vector<std::uint32_t> pieces = clustering.roots();
  std::vector<PeriodicLink> links;
  for (const Vec3d& shift : half_of_adjacent_images(world)) {
    std::ranges::copy(clustering.link_image(shift), std::back_inserter(links));
  }

  const std::vector<std::uint32_t> roots = clustering.roots();
  Groups groups{.pairs_examined = clustering.pairs_examined()};
  std::vector<std::uint32_t> sizes(points.size());
  for (const std::uint32_t root : roots) groups.count += sizes[root]++ == 0 ? 1 : 0;
  const auto largest = static_cast<std::uint32_t>(std::ranges::max_element(sizes) - sizes.begin());
  const std::map<std::uint32_t, Vec3d> shifts = unwrap(pieces, links, largest);
  groups.largest.reserve(sizes[largest]);
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (roots[i] == largest) groups.largest.push_back(to_vec3(points[i] + shifts.at(pieces[i])));
  }
  return groups;
}

}  // namespace shoal::core
