// The k-nearest-neighbor search, for a vector of actors with one per lane.
#include "core/cpu/kernels/kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/kernels/knn_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace shoal::core::cpu::HWY_NAMESPACE {
namespace {

#include "core/cpu/kernels/lanes.inl"
// Must follow lanes.inl.
#include "core/cpu/kernels/agent_lanes.inl"
#include "core/cpu/kernels/compress.inl"
#include "core/cpu/kernels/top_k.inl"

#define SHOAL_LAW_NAME Common
#define SHOAL_LAW_FILE "core/behaviors/law/motion.inl"
#include "core/behaviors/law/wrap_law.inl"

/// Branch-and-bound traversal of the neighbors' tree, nearest child first. It enters every box that
/// is within some lane's current k-th distance.
template <int D>
class KnnSearch {
 public:
  HWY_INLINE explicit KnnSearch(const KnnQuery& query)
      : actors_(query.actors.agents()),
        tree_(query.neighbors),
        world_(query.world),
        count_(query.count),
        is_same_tree_(&query.actors == &query.neighbors),
        radius_squared_(query.radius_squared),
        view_threshold_(query.view_threshold),
        shortest_side_(static_cast<float>(world_.shortest_side())),
        periodic_box_(world_),
        top_k_(query.count, query.radius_squared) {}

  HWY_INLINE const KnnResult& find(IndexRange group) {
    result_ = {.group = group, .may_wrap = world_.boundary == Boundary::kWrap};
    position_ = load<D>(actors_.position, group.begin);
    if (!actors_.heading.empty()) heading_ = load<D>(actors_.heading, group.begin);
    id_ = load(&actors_.id[group.begin]);
    if (is_out_of_range()) return result_;
    top_k_.clear(first_lanes(group.size()));

    prepare_prefilter();
    // Scanning the group's own block first gives every lane a good initial bound.
    if (is_same_tree_) scan(group.begin / kBlock, 1);
    visit(tree_.levels().size() - 1, 0);
    result_.entries = top_k_.collect(tree_.agents().id);
    return result_;
  }

  [[nodiscard]] std::uint64_t examined() const { return examined_; }

 private:
  using Law = Common<D>;

  static constexpr std::size_t kBlock = KnnTree::kBlock;
  static constexpr std::size_t kBranches = KnnTree::kBranches;

  /// Whether no actor is in range of a tree that is a single block, as when a flock looks for a
  /// predator. That is the usual case there, and far cheaper to prove than a search.
  [[nodiscard]] HWY_INLINE bool is_out_of_range() const {
    if (tree_.size() > kBlock) return false;
    const KnnTree::Box& box = tree_.levels()[0][0];
    return !any((result_.may_wrap ? squared_gap<true>(box, position_)
                                  : squared_gap<false>(box, position_)) <= radius_squared_);
  }

  /// It is rounded like the distance to an agent, so it stays a lower bound.
  template <bool kWraps>
  [[nodiscard]] HWY_INLINE real squared_gap(const KnnTree::Box& box, Vector<D> position) const {
    Vector<D> low(box.low[0], box.low[1], box.low[2]);
    Vector<D> high(box.high[0], box.high[1], box.high[2]);
    Vector<D> gap = min(max(position, low), high) - position;
    if constexpr (kWraps)
      gap = min(abs(gap), periodic_box_.side - max(position - low, high - position));
    return dot(gap, gap);
  }

  /// Visits the sibling boxes of a level that start at `first`. All are tested before any is
  /// entered, because a branch for each would cost more than the test.
  HWY_NOINLINE HWY_FLATTEN void visit(std::size_t level, std::size_t first) {
    alignas(real) std::array<std::array<float, kLanes>, kBranches> gaps;
    const KnnTree::Box* boxes = &tree_.levels()[level][first];
    std::uint32_t reached =
        result_.may_wrap ? test_boxes<true>(boxes, gaps) : test_boxes<false>(boxes, gaps);
    std::size_t home =
        is_same_tree_
            ? (result_.group.begin / kBlock >> (std::countr_zero(kBranches) * level)) - first
            : kBranches;
    if (level == 0) {
      // TopK sorts whole batches, so their index ranges must not interleave.
      const std::uint32_t before = home < kBranches ? reached & ((1U << home) - 1) : reached;
      const std::uint32_t after = home < kBranches ? reached & ~((2U << home) - 1) : 0;
      if (before != 0) scan(first, before);
      if (after != 0) scan(first, after);
      return;
    }
    if (!is_same_tree_) {
      home =
          std::ranges::min_element(gaps, {}, [](const auto& gap) { return gap[0]; }) - gaps.begin();
    }
    for (std::size_t k = home < kBranches ? home : std::countr_zero(reached); reached != 0;
         k = std::countr_zero(reached)) {
      reached &= ~(1U << k);
      if (reaches(load(gaps[k].data()))) visit(level - 1, (first + k) * kBranches);
    }
  }

  /// Computes the squared distance to each box. Returns a bit for each box within some lane's
  /// bound, unless its agents lose every tie.
  template <bool kWraps, class Gaps>
  HWY_INLINE std::uint32_t test_boxes(const KnnTree::Box* boxes, Gaps& gaps) const {
    std::uint32_t reached = 0;
    std::uint32_t outranked = 0;
    Vector<D> position = position_;
    for (std::size_t k = 0; k < kBranches; ++k) {
      const real gap = squared_gap<kWraps>(boxes[k], position);
      store(gap, gaps[k].data());
      reached |= (reaches(gap) ? 1U : 0U) << k;
      outranked |= (boxes[k].duplicates > count_ ? 1U : 0U) << k;
    }
    return reached & ~outranked;
  }

  [[nodiscard]] HWY_INLINE bool reaches(real gap) const { return any(gap <= top_k_.bound()); }

  [[nodiscard]] HWY_INLINE bool reaches_boundary() const {
    Vector<D> clearance =
        min(position_ - Vector<D>(world_.low), Vector<D>(world_.high) - position_);
    const real smallest =
        min(min(clearance.x, clearance.y), clearance[D - 1]) - 1e-6 * length(periodic_box_.side);
    return reaches(zero_unless(smallest > 0.0, 0.99 * smallest * smallest));
  }

  HWY_INLINE void prepare_prefilter() {
    origin_ = broadcast<D>(actors_.position, (result_.group.begin + result_.group.end) / 2);
    Vector<D> from_origin = select(top_k_.bound() < 0.0, Vector<D>(0.0), position_ - origin_);
    for (int axis = 0; axis < D; ++axis) store(-2.0 * from_origin[axis], slopes_[axis].data());
    origin_distance_squared_ = dot(from_origin, from_origin);
  }

  /// Lists the candidates that may be within some actor's bound, one candidate per lane. About a
  /// nearby origin, |c - a|² = |c|² - 2a·c + |a|², which takes half the operations.
  template <bool kWraps>
  HWY_INLINE std::size_t prefilter(std::size_t first, std::uint32_t blocks,
                                   std::uint32_t* kept) const {
    constexpr float kRounding = 1e-5F;
    const real bound = top_k_.bound();
    const real level = (1 - kRounding) * origin_distance_squared_ - (1 + kRounding) * bound;
    alignas(real) std::array<float, kLanes> thresholds;
    store(select(bound < 0.0, real(HUGE_VALF), kWraps ? level - periodic_slack() : level),
          thresholds.data());
    // Broadcasts from memory are free, where the compiler would shuffle registers.
    const float* volatile in_memory = thresholds.data();
    const float* threshold_of = in_memory;
    const VectorPointers<D> positions(tree_.agents().position);
    std::uint32_t* out = kept;
    for (; blocks != 0; blocks &= blocks - 1) {
      const std::size_t begin = (first + std::countr_zero(blocks)) * kBlock;
      const std::size_t end = std::min(begin + kBlock, tree_.size());
      // A block's vectors are tested together, since each broadcast then serves several.
      constexpr std::size_t kVectors = std::min<std::size_t>(kBlock / kLanes, 2);
      for (std::size_t j = begin; j < end; j += kVectors * kLanes) {
        std::array<Vector<D>, kVectors> at;
        std::array<real, kVectors> smallest;
        for (std::size_t v = 0; v < kVectors; ++v) {
          at[v] = positions.load(j + v * kLanes) - origin_;
          if constexpr (kWraps) at[v] = periodic_box_.minimum_image(at[v]);
          smallest[v] = HUGE_VALF;
        }
#pragma GCC unroll 16
        for (std::size_t a = 0; a < kLanes; ++a) {
          Vector<D> slope(slopes_[0][a], slopes_[1][a], slopes_[D - 1][a]);
          const real threshold = threshold_of[a];
          for (std::size_t v = 0; v < kVectors; ++v)
            smallest[v] = min(smallest[v], add_dot(threshold, slope, at[v]));
        }
        const std::uint32_t live = (1U << (end - j)) - 1;
        for (std::size_t v = 0; v < kVectors; ++v) {
          const std::uint32_t lanes =
              lane_bits(fma(dot(at[v], at[v]), 1 - kRounding, smallest[v]) <= 0.0) &
              (live >> (v * kLanes));
          store(indices_of(lanes) + static_cast<std::uint32_t>(j + v * kLanes), out);
          out += std::popcount(lanes);
        }
      }
    }
    return out - kept;
  }

  /// The prefilter's margin in a periodic world, where offsets are rounded at the world's scale.
  /// Also, a candidate's minimum image is the same for an actor and for the origin only if the
  /// actor's bound stays within half the world of the origin. Otherwise everything passes.
  [[nodiscard]] HWY_INLINE real periodic_slack() const {
    const real reach = origin_distance_squared_ + top_k_.bound();
    return select(8.1 * reach < shortest_side_ * shortest_side_,
                  fma(reach, 1e-3, 1e-9 * dot(periodic_box_.side, periodic_box_.side)),
                  real(1e37F));
  }

  /// `blocks` has a bit for each block from `first` on.
  HWY_INLINE void scan(std::size_t first, std::uint32_t blocks) {
    examined_ += std::popcount(blocks) * kBlock * result_.group.size();
    if (!result_.may_wrap) return scan_blocks<false>(first, blocks);
    scan_blocks<true>(first, blocks);
    result_.may_wrap = reaches_boundary();
  }

  template <bool kWraps>
  HWY_NOINLINE HWY_FLATTEN void scan_blocks(std::size_t first, std::uint32_t blocks) {
    const auto [indices, squares] = top_k_.reserve();
    const std::size_t count = prefilter<kWraps>(first, blocks, indices);
    if (count == 0) return;

    const State& others = tree_.agents();
    const VectorPointers<D> positions(others.position);
    const std::uint32_t* ids = others.id.data();
    const float threshold = view_threshold_;
    Vector<D> position = position_;
    real smallest = HUGE_VALF;
    for (std::size_t k = 0; k < count; ++k) {
      const std::uint32_t j = indices[k];
      typename Law::Neighbor other;
      other.offset = positions.broadcast(j) - position;
      if constexpr (kWraps) other.offset = periodic_box_.minimum_image(other.offset);
      other.distance_squared = add_dot(Law().MIN_DISTANCE_SQUARED, other.offset, other.offset);
      real squared = select(equal(id_, ids[j]), real(HUGE_VALF), other.distance_squared);
      smallest = min(smallest, squared);
      if (threshold > kFullView) {
        squared = select(Law().in_view(heading_, other, threshold), squared, real(HUGE_VALF));
      }
      store(squared, squares + k * kLanes);
    }
    result_.coincident |= lane_bits(smallest <= Law().MIN_DISTANCE_SQUARED);
    top_k_.insert(count);
  }

  const State& actors_;
  const KnnTree& tree_;
  const World& world_;
  std::size_t count_;
  bool is_same_tree_;
  float radius_squared_;
  float view_threshold_;
  float shortest_side_;
  PeriodicBox<D> periodic_box_;
  TopK top_k_;
  std::uint64_t examined_ = 0;

  KnnResult result_;
  Vector<D> position_;
  Vector<D> heading_;
  bits id_;
  Vector<D> origin_;
  real origin_distance_squared_;
  std::array<std::array<float, kLanes>, D> slopes_;
};

template <int D>
HWY_FLATTEN std::uint64_t find_knn(const KnnQuery& query, IndexRange range,
                                   const std::function<void(const KnnResult&)>& visit) {
  KnnSearch<D> search(query);
  for (std::size_t i = range.begin; i < range.end; i += kLanes) {
    visit(search.find({i, std::min(i + kLanes, range.end)}));
  }
  return search.examined();
}

KnnKernel select_knn(int dimensions) { return dimensions == 2 ? find_knn<2> : find_knn<3>; }

}  // namespace
}  // namespace shoal::core::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::core::cpu {

KnnKernel knn_kernel(Simd simd, int dimensions) {
  return SHOAL_FOR_SIMD(simd, select_knn)(dimensions);
}

}  // namespace shoal::core::cpu
#endif
