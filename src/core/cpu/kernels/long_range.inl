// Sums a long-range law, directly or by Barnes-Hut, one actor per lane. Compiled once per
// instruction set and behavior.

template <int D>
HWY_INLINE Vector<D> broadcast(const ClusterNode::Float3& components) {
  return {components[0], components[1], components[2]};
}

/// Stores only `count` lanes, because other threads own the elements after them.
template <int D>
HWY_INLINE void store_partial(const Vector<D>& v, std::size_t count, VectorColumn& to,
                              std::size_t i) {
  for (int axis = 0; axis < D; ++axis) {
    hn::BlendedStore(v[axis].v, first_lanes(count).v, Floats(), &to[axis][i]);
  }
}

template <class Law>
HWY_INLINE typename Law::vec3 add_sources(typename Law::vec3 field, typename Law::vec3 position,
                                          PointRange sources, typename Law::Constants constants) {
  using vec3 = typename Law::vec3;
  const float* x = sources.positions[0].data();
  const float* y = sources.positions[1].data();
  const float* z = sources.positions[Law::DIMENSIONS - 1].data();
#pragma GCC unroll 2
  for (std::size_t j = sources.range.begin; j < sources.range.end; ++j) {
    field = Law().add_source(field, vec3(x[j], y[j], z[j]) - position, constants);
  }
  return field;
}

template <class Law>
HWY_FLATTEN void sum_directly(const LawData& law, PointRange actors, PointRange sources,
                              VectorColumn& field, std::size_t first) {
  using vec3 = typename Law::vec3;
  constexpr std::size_t kBlock = 1024;  // one long sum would round away the small terms
  auto constants = load_constants<Law>(law);
  for (std::size_t i = actors.range.begin; i < actors.range.end; i += kLanes) {
    vec3 position = load<Law::DIMENSIONS>(actors.positions, i);
    vec3 sum(0.0);
    for (std::size_t j = sources.range.begin; j < sources.range.end; j += kBlock) {
      const IndexRange block{j, std::min(j + kBlock, sources.range.end)};
      sum = sum + add_sources<Law>(vec3(0.0), position, {sources.positions, block}, constants);
    }
    store_partial(sum, std::min(kLanes, actors.range.end - i), field,
                  first + i - actors.range.begin);
  }
}

/// A node that the traversal visited, and how each lane interacts with it.
struct InteractionEntry {
  std::uint32_t node;
  std::uint16_t accepted;  ///< a bit for each lane that uses its multipole
  std::uint16_t opened;    ///< a bit for each lane that sums this leaf's agents one by one
};

/// Traverses the tree with one group of actors per lane. Each lane's result is independent of the
/// other lanes.
template <class Law>
HWY_NOINLINE HWY_FLATTEN void traverse(const LawData& law, const ClusterTree& actors,
                                       std::span<const std::uint32_t> groups,
                                       const ClusterTree& sources, float budget,
                                       std::vector<InteractionEntry>& entries) {
  using vec3 = typename Law::vec3;
  constexpr int D = Law::DIMENSIONS;
  const auto corners = [&](ClusterNode::Float3 ClusterNode::*corner) HWY_ATTR {
    std::array<std::array<float, kLanes>, 3> components{};
    for (std::size_t lane = 0; lane < groups.size(); ++lane) {
      for (int axis = 0; axis < D; ++axis)
        components[axis][lane] = (actors.nodes()[groups[lane]].*corner)[axis];
    }
    return vec3(load(components[0].data()), load(components[1].data()), load(components[2].data()));
  };
  vec3 low = corners(&ClusterNode::low);
  vec3 high = corners(&ClusterNode::high);
  auto constants = load_constants<Law>(law);

  // A second child, and the lanes that still have to visit it.
  struct PendingNode {
    std::uint32_t node;
    std::uint32_t lanes;
  };
  const ClusterNode* nodes = sources.nodes().data();
  std::vector<PendingNode> pending = {{0, (1U << groups.size()) - 1}};
  entries.clear();
  while (!pending.empty()) {
    auto [n, lanes] = pending.back();
    pending.pop_back();
    for (;; ++n) {
      const ClusterNode& node = nodes[n];
      vec3 center = broadcast<D>(node.center);
      vec3 gap = max(max(low - center, center - high), vec3(0.0));
      vec3 reach = max(high - center, center - low);
      const std::uint32_t accepted =
          lanes &
          lane_bits(Law().can_approximate(gap, reach, node.radius, node.trace, budget, constants));
      lanes &= ~accepted;
      entries.push_back({n, static_cast<std::uint16_t>(accepted),
                         static_cast<std::uint16_t>(node.is_leaf() ? lanes : 0)});
      if (lanes == 0 || node.is_leaf()) break;
      pending.push_back({n + 1 + nodes[n + 1].subtree_size, lanes});
    }
  }
}

/// The clusters and the ranges of agents that one group sums.
class InteractionList {
 public:
  /// Extracts one lane's interactions.
  HWY_NOINLINE void extract(const std::vector<InteractionEntry>& entries, std::size_t lane,
                            const ClusterNode* nodes) {
    clusters_.resize(entries.size());
    leaves_.resize(entries.size());
    std::uint32_t* clusters = clusters_.data();
    std::uint32_t* leaves = leaves_.data();
    for (const InteractionEntry entry : entries) {
      *clusters = *leaves = entry.node;
      clusters += (entry.accepted >> lane) & 1U;
      leaves += (entry.opened >> lane) & 1U;
    }
    clusters_.resize(clusters - clusters_.data());
    leaves_.resize(leaves - leaves_.data());

    // Merge consecutive leaves into one longer loop.
    runs_.clear();
    size_ = clusters_.size();
    for (const std::uint32_t leaf : leaves_) {
      const IndexRange range = nodes[leaf].range();
      if (runs_.empty() || runs_.back().end != range.begin) runs_.push_back(range);
      runs_.back().end = range.end;
      size_ += range.size();
    }
  }

  [[nodiscard]] const Column<std::uint32_t>& clusters() const { return clusters_; }
  [[nodiscard]] const std::vector<IndexRange>& runs() const { return runs_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  Column<std::uint32_t> clusters_;
  Column<std::uint32_t> leaves_;
  std::vector<IndexRange> runs_;
  std::size_t size_ = 0;
};

template <class Law>
HWY_NOINLINE HWY_FLATTEN void sum_interactions(const LawData& law, PointRange actors,
                                               const ClusterTree& sources,
                                               const InteractionList& interactions,
                                               VectorColumn& field) {
  using vec3 = typename Law::vec3;
  constexpr int D = Law::DIMENSIONS;
  auto constants = load_constants<Law>(law);
  const ClusterNode* nodes = sources.nodes().data();
  for (std::size_t i = actors.range.begin; i < actors.range.end; i += kLanes) {
    vec3 position = load<D>(actors.positions, i);
    vec3 far(0.0);
    for (const std::uint32_t n : interactions.clusters()) {
      const ClusterNode& node = nodes[n];
      typename Law::Cluster cluster;
      cluster.offset = broadcast<D>(node.center) - position + broadcast<D>(node.center_residual);
      cluster.count = node.count;
      cluster.moment_x = vec3(node.squares[0], node.products[0], node.products[2]);
      cluster.moment_y = vec3(node.products[0], node.squares[1], node.products[1]);
      cluster.moment_z = vec3(node.products[2], node.products[1], node.squares[2]);
      cluster.moment_trace = node.trace;
      far = Law().add_cluster(far, cluster, constants);
    }
    vec3 near(0.0);
    for (const IndexRange run : interactions.runs()) {
      near = add_sources<Law>(near, position, {sources.positions(), run}, constants);
    }
    store_partial(far + near, std::min(kLanes, actors.range.end - i), field, i);
  }
}

template <class Law>
std::uint64_t sum_by_tree(const LawData& law, const ClusterTree& actors,
                          std::span<const std::uint32_t> groups, const ClusterTree& sources,
                          float budget, VectorColumn& field) {
  std::vector<InteractionEntry> entries;
  InteractionList interactions;
  std::uint64_t term_count = 0;
  for (std::size_t first = 0; first < groups.size(); first += kLanes) {
    const auto batch = groups.subspan(first, std::min(kLanes, groups.size() - first));
    traverse<Law>(law, actors, batch, sources, budget, entries);
    for (std::size_t lane = 0; lane < batch.size(); ++lane) {
      const IndexRange range = actors.nodes()[batch[lane]].range();
      interactions.extract(entries, lane, sources.nodes().data());
      sum_interactions<Law>(law, {actors.positions(), range}, sources, interactions, field);
      term_count += range.size() * interactions.size();
    }
  }
  return term_count;
}

template <class Law>
LawKernels long_range_kernels() {
  LawKernels kernels = pair_kernels<Law>();
  kernels.long_range = {sum_directly<Law>, sum_by_tree<Law>};
  return kernels;
}
