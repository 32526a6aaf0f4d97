// Sums a long-range law, directly or by Barnes-Hut, one actor per lane. Compiled once per
// instruction set and behavior.

template <int D>
HWY_INLINE Vector<D> broadcast(const ClusterNode::Triple& parts) {
  return {parts[0], parts[1], parts[2]};
}

/// Stores only `count` lanes, because other threads own the elements after them.
template <int D>
HWY_INLINE void store_some(const Vector<D>& v, std::size_t count, Vectors& to, std::size_t i) {
  for (int axis = 0; axis < D; ++axis) {
    hn::BlendedStore(v[axis].v, first_lanes(count).v, Floats(), &to[axis][i]);
  }
}

template <class Law>
HWY_INLINE typename Law::vec3 add_sources(typename Law::vec3 field, typename Law::vec3 at,
                                          Points sources, typename Law::Constants constants) {
  using vec3 = typename Law::vec3;
  const float* x = sources.positions[0].data();
  const float* y = sources.positions[1].data();
  const float* z = sources.positions[Law::DIMENSIONS - 1].data();
#pragma GCC unroll 2
  for (std::size_t j = sources.span.begin; j < sources.span.end; ++j) {
    field = Law().add_source(field, vec3(x[j], y[j], z[j]) - at, constants);
  }
  return field;
}

template <class Law>
HWY_FLATTEN void sum_directly(const LawData& law, Points actors, Points sources, Vectors& field,
                              std::size_t first) {
  using vec3 = typename Law::vec3;
  constexpr std::size_t kBlock = 1024;  // one long sum would round away the small terms
  auto constants = load_constants<Law>(law);
  for (std::size_t i = actors.span.begin; i < actors.span.end; i += kLanes) {
    vec3 at = load<Law::DIMENSIONS>(actors.positions, i);
    vec3 sum(0.0);
    for (std::size_t j = sources.span.begin; j < sources.span.end; j += kBlock) {
      const Span block{j, std::min(j + kBlock, sources.span.end)};
      sum = sum + add_sources<Law>(vec3(0.0), at, {sources.positions, block}, constants);
    }
    store_some(sum, std::min(kLanes, actors.span.end - i), field, first + i - actors.span.begin);
  }
}

/// A node that the traversal visited, and how each lane interacts with it.
struct Stop {
  std::uint32_t node;
  std::uint16_t lumped;  ///< a bit for each lane that uses its multipole
  std::uint16_t opened;  ///< a bit for each lane that sums this leaf's agents one by one
};

/// Traverses the tree with one group of actors per lane. Each lane's result is independent of the
/// other lanes.
template <class Law>
HWY_NOINLINE HWY_FLATTEN void walk(const LawData& law, const ClusterTree& actors,
                                   std::span<const std::uint32_t> groups,
                                   const ClusterTree& sources, float budget,
                                   std::vector<Stop>& stops) {
  using vec3 = typename Law::vec3;
  constexpr int D = Law::DIMENSIONS;
  const auto corners = [&](ClusterNode::Triple ClusterNode::*corner) HWY_ATTR {
    std::array<std::array<float, kLanes>, 3> parts{};
    for (std::size_t lane = 0; lane < groups.size(); ++lane) {
      for (int axis = 0; axis < D; ++axis)
        parts[axis][lane] = (actors.nodes()[groups[lane]].*corner)[axis];
    }
    return vec3(load(parts[0].data()), load(parts[1].data()), load(parts[2].data()));
  };
  vec3 low = corners(&ClusterNode::low);
  vec3 high = corners(&ClusterNode::high);
  auto constants = load_constants<Law>(law);

  // A second child, and the lanes that still have to visit it.
  struct Fork {
    std::uint32_t node;
    std::uint32_t lanes;
  };
  const ClusterNode* nodes = sources.nodes().data();
  std::vector<Fork> pending = {{0, (1U << groups.size()) - 1}};
  stops.clear();
  while (!pending.empty()) {
    auto [n, lanes] = pending.back();
    pending.pop_back();
    for (;; ++n) {
      const ClusterNode& node = nodes[n];
      vec3 center = broadcast<D>(node.center);
      vec3 gap = max(max(low - center, center - high), vec3(0.0));
      const std::uint32_t lumped =
          lanes & lane_bits(Law().may_lump(gap, node.radius, node.spread, budget, constants));
      lanes &= ~lumped;
      stops.push_back({n, static_cast<std::uint16_t>(lumped),
                       static_cast<std::uint16_t>(node.is_leaf() ? lanes : 0)});
      if (lanes == 0 || node.is_leaf()) break;
      pending.push_back({n + 1 + nodes[n + 1].nodes, lanes});
    }
  }
}

/// The clusters and the ranges of agents that one group sums.
class Terms {
 public:
  /// Extracts one lane's interactions.
  HWY_NOINLINE void take(const std::vector<Stop>& stops, std::size_t lane,
                         const ClusterNode* nodes) {
    clusters_.resize(stops.size());
    leaves_.resize(stops.size());
    std::uint32_t* clusters = clusters_.data();
    std::uint32_t* leaves = leaves_.data();
    for (const Stop stop : stops) {
      *clusters = *leaves = stop.node;
      clusters += (stop.lumped >> lane) & 1U;
      leaves += (stop.opened >> lane) & 1U;
    }
    clusters_.resize(clusters - clusters_.data());
    leaves_.resize(leaves - leaves_.data());

    // Merge consecutive leaves into one longer loop.
    runs_.clear();
    size_ = clusters_.size();
    for (const std::uint32_t leaf : leaves_) {
      const Span span = nodes[leaf].span();
      if (runs_.empty() || runs_.back().end != span.begin) runs_.push_back(span);
      runs_.back().end = span.end;
      size_ += span.size();
    }
  }

  [[nodiscard]] const Column<std::uint32_t>& clusters() const { return clusters_; }
  [[nodiscard]] const std::vector<Span>& runs() const { return runs_; }
  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  Column<std::uint32_t> clusters_;
  Column<std::uint32_t> leaves_;
  std::vector<Span> runs_;
  std::size_t size_ = 0;
};

template <class Law>
HWY_NOINLINE HWY_FLATTEN void sum_terms(const LawData& law, Points actors,
                                        const ClusterTree& sources, const Terms& terms,
                                        Vectors& field) {
  using vec3 = typename Law::vec3;
  constexpr int D = Law::DIMENSIONS;
  auto constants = load_constants<Law>(law);
  const ClusterNode* nodes = sources.nodes().data();
  for (std::size_t i = actors.span.begin; i < actors.span.end; i += kLanes) {
    vec3 at = load<D>(actors.positions, i);
    vec3 far(0.0);
    for (const std::uint32_t n : terms.clusters()) {
      const ClusterNode& node = nodes[n];
      typename Law::Cluster cluster;
      cluster.offset = broadcast<D>(node.center) - at + broadcast<D>(node.rest);
      cluster.count = node.count;
      cluster.spread_x = vec3(node.squares[0], node.products[0], node.products[2]);
      cluster.spread_y = vec3(node.products[0], node.squares[1], node.products[1]);
      cluster.spread_z = vec3(node.products[2], node.products[1], node.squares[2]);
      cluster.spread = node.spread;
      far = Law().add_cluster(far, cluster, constants);
    }
    vec3 near(0.0);
    for (const Span run : terms.runs()) {
      near = add_sources<Law>(near, at, {sources.positions(), run}, constants);
    }
    store_some(far + near, std::min(kLanes, actors.span.end - i), field, i);
  }
}

template <class Law>
std::uint64_t sum_by_tree(const LawData& law, const ClusterTree& actors,
                          std::span<const std::uint32_t> groups, const ClusterTree& sources,
                          float budget, Vectors& field) {
  std::vector<Stop> stops;
  Terms terms;
  std::uint64_t summed = 0;
  for (std::size_t first = 0; first < groups.size(); first += kLanes) {
    const auto some = groups.subspan(first, std::min(kLanes, groups.size() - first));
    walk<Law>(law, actors, some, sources, budget, stops);
    for (std::size_t lane = 0; lane < some.size(); ++lane) {
      const Span span = actors.nodes()[some[lane]].span();
      terms.take(stops, lane, sources.nodes().data());
      sum_terms<Law>(law, {actors.positions(), span}, sources, terms, field);
      summed += span.size() * terms.size();
    }
  }
  return summed;
}

template <class Law>
LawKernels field_kernels() {
  return {run_pairs<Law>, {sum_directly<Law>, sum_by_tree<Law>}};
}
