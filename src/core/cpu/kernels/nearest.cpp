// The k-nearest-neighbor search, for a vector of actors with one per lane.
#include "core/cpu/kernels/kernel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/kernels/nearest.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace shoal::core::cpu::HWY_NAMESPACE {
namespace {

#include "core/cpu/kernels/lanes.inl"
// Must follow lanes.inl.
#include "core/cpu/kernels/agents.inl"
#include "core/cpu/kernels/compress.inl"
#include "core/cpu/kernels/shortlist.inl"

#define SHOAL_LAW_NAME Common
#define SHOAL_LAW_FILE "core/behaviors/law/motion.inl"
#include "core/behaviors/law/wrap_law.inl"

/// Branch-and-bound traversal of the neighbors' tree, nearest child first. It enters every box that
/// is within some lane's current k-th distance.
template <int D>
class Search {
 public:
  HWY_INLINE explicit Search(const Job& job)
      : actors_(job.actor_tree->agents()),
        tree_(*job.neighbor_tree),
        world_(job.rules.world),
        is_own_tree_(job.actor_tree == job.neighbor_tree),
        view_threshold_(static_cast<float>(job.act.law->view_threshold)),
        shortest_side_(static_cast<float>(world_.shortest_side())),
        wraps_(world_),
        shortlist_(job.pass.neighbors, job.pass.radius_squared) {}

  HWY_INLINE const Nearest& find(Span group) {
    found_ = {.group = group, .folds = world_.boundary == Boundary::kWrap};
    position_ = load<D>(actors_.position, group.begin);
    if (!actors_.heading.empty()) heading_ = load<D>(actors_.heading, group.begin);
    id_ = load(&actors_.id[group.begin]);
    shortlist_.clear(first_lanes(group.size()));

    place_sieve();
    // Scanning the group's own block first gives every lane a good initial bound.
    if (is_own_tree_) offer(group.begin / kBlock, 1);
    visit(tree_.levels().size() - 1, 0);
    found_.choices = shortlist_.choose(tree_.agents().id);
    return found_;
  }

  [[nodiscard]] std::uint64_t examined() const { return examined_; }

 private:
  using Law = Common<D>;

  static constexpr std::size_t kBlock = TreeIndex::kBlock;
  static constexpr std::size_t kBranches = TreeIndex::kBranches;

  /// Visits the sibling boxes of a level that start at `first`. All are tested before any is
  /// entered, because a branch for each would cost more than the test.
  HWY_NOINLINE HWY_FLATTEN void visit(std::size_t level, std::size_t first) {
    alignas(real) std::array<std::array<float, kLanes>, kBranches> gaps;
    const TreeIndex::Box* boxes = &tree_.levels()[level][first];
    std::uint32_t reached = found_.folds ? test<true>(boxes, gaps) : test<false>(boxes, gaps);
    std::size_t own =
        is_own_tree_
            ? (found_.group.begin / kBlock >> (std::countr_zero(kBranches) * level)) - first
            : kBranches;
    if (level == 0) {
      // TopK sorts whole batches, so their index ranges must not interleave.
      const std::uint32_t before = own < kBranches ? reached & ((1U << own) - 1) : reached;
      const std::uint32_t after = own < kBranches ? reached & ~((2U << own) - 1) : 0;
      if (before != 0) offer(first, before);
      if (after != 0) offer(first, after);
      return;
    }
    if (!is_own_tree_) {
      own =
          std::ranges::min_element(gaps, {}, [](const auto& gap) { return gap[0]; }) - gaps.begin();
    }
    for (std::size_t k = own < kBranches ? own : std::countr_zero(reached); reached != 0;
         k = std::countr_zero(reached)) {
      reached &= ~(1U << k);
      if (reaches(load(gaps[k].data()))) visit(level - 1, (first + k) * kBranches);
    }
  }

  /// Computes the squared distance to each box. It is rounded like the distance to an agent, so it
  /// stays a lower bound. Returns a bit for each box within some lane's bound.
  template <bool kFolds, class Gaps>
  HWY_INLINE std::uint32_t test(const TreeIndex::Box* boxes, Gaps& gaps) const {
    std::uint32_t reached = 0;
    Vector<D> position = position_;
    for (std::size_t k = 0; k < kBranches; ++k) {
      Vector<D> low(boxes[k].low[0], boxes[k].low[1], boxes[k].low[2]);
      Vector<D> high(boxes[k].high[0], boxes[k].high[1], boxes[k].high[2]);
      Vector<D> gap = min(max(position, low), high) - position;
      if constexpr (kFolds) {
        gap = min(abs(gap), wraps_.side - max(position - low, high - position));
      }
      store(dot(gap, gap), gaps[k].data());
      reached |= (reaches(dot(gap, gap)) ? 1U : 0U) << k;
    }
    return reached;
  }

  [[nodiscard]] HWY_INLINE bool reaches(real gap) const { return any(gap <= shortlist_.bound()); }

  [[nodiscard]] HWY_INLINE bool reaches_a_face() const {
    Vector<D> room = min(position_ - Vector<D>(world_.low), Vector<D>(world_.high) - position_);
    const real least = min(min(room.x, room.y), room[D - 1]) - 1e-6 * length(wraps_.side);
    return reaches(keep(least > 0.0, 0.99 * least * least));
  }

  HWY_INLINE void place_sieve() {
    origin_ = broadcast<D>(actors_.position, (found_.group.begin + found_.group.end) / 2);
    Vector<D> from_origin = select(shortlist_.bound() < 0.0, Vector<D>(0.0), position_ - origin_);
    for (int axis = 0; axis < D; ++axis) store(-2.0 * from_origin[axis], slopes_[axis].data());
    spread_ = dot(from_origin, from_origin);
  }

  /// Lists the candidates that may be within some actor's bound, one candidate per lane. About a
  /// nearby origin, |c - a|² = |c|² - 2a·c + |a|², which takes half the operations.
  template <bool kFolds>
  HWY_INLINE std::size_t sift(std::size_t first, std::uint32_t blocks, std::uint32_t* kept) const {
    constexpr float kRounding = 1e-5F;
    const real bound = shortlist_.bound();
    const real level = (1 - kRounding) * spread_ - (1 + kRounding) * bound;
    alignas(real) std::array<float, kLanes> levels;
    store(select(bound < 0.0, real(HUGE_VALF), kFolds ? level - slack_across_wraps() : level),
          levels.data());
    // Broadcasts from memory are free, where the compiler would shuffle registers.
    const float* volatile in_memory = levels.data();
    const float* level_of = in_memory;
    std::uint32_t* out = kept;
    for (; blocks != 0; blocks &= blocks - 1) {
      const std::size_t begin = (first + std::countr_zero(blocks)) * kBlock;
      const std::size_t end = std::min(begin + kBlock, tree_.size());
      for (std::size_t j = begin; j < end; j += kLanes) {
        Vector<D> at = load<D>(tree_.agents().position, j) - origin_;
        if constexpr (kFolds) at = wraps_.fold(at);
        std::array<real, 2> least = {HUGE_VALF, HUGE_VALF};
#pragma GCC unroll 16
        for (std::size_t a = 0; a < kLanes; ++a) {
          Vector<D> slope(slopes_[0][a], slopes_[1][a], slopes_[D - 1][a]);
          least[a % 2] = min(least[a % 2], add_dot(level_of[a], slope, at));
        }
        const mask is_near = fma(dot(at, at), 1 - kRounding, min(least[0], least[1])) <= 0.0;
        out = append_lanes(is_near && first_lanes(std::min(kLanes, end - j)),
                           static_cast<std::uint32_t>(j), out);
      }
    }
    return out - kept;
  }

  /// The prefilter's margin in a periodic world, where offsets are rounded at the world's scale.
  /// Also, a candidate's minimum image is the same for an actor and for the origin only if the
  /// actor's bound stays within half the world of the origin. Otherwise everything passes.
  [[nodiscard]] HWY_INLINE real slack_across_wraps() const {
    const real reach = spread_ + shortlist_.bound();
    return select(8.1 * reach < shortest_side_ * shortest_side_,
                  fma(reach, 1e-3, 1e-9 * dot(wraps_.side, wraps_.side)), real(1e37F));
  }

  /// `blocks` has a bit for each block from `first` on.
  HWY_INLINE void offer(std::size_t first, std::uint32_t blocks) {
    examined_ += std::popcount(blocks) * kBlock * found_.group.size();
    if (!found_.folds) return offer_blocks<false>(first, blocks);
    offer_blocks<true>(first, blocks);
    found_.folds = reaches_a_face();
  }

  template <bool kFolds>
  HWY_NOINLINE HWY_FLATTEN void offer_blocks(std::size_t first, std::uint32_t blocks) {
    const auto [places, squares] = shortlist_.desk();
    const std::size_t count = sift<kFolds>(first, blocks, places);
    if (count == 0) return;

    const State& others = tree_.agents();
    const std::array<const float*, 3> axes = {others.position[0].data(), others.position[1].data(),
                                              others.position[D - 1].data()};
    const std::uint32_t* ids = others.id.data();
    const float threshold = view_threshold_;
    Vector<D> position = position_;
    real least = HUGE_VALF;
    for (std::size_t k = 0; k < count; ++k) {
      const std::uint32_t j = places[k];
      typename Law::Neighbor other;
      other.offset = Vector<D>(axes[0][j], axes[1][j], axes[2][j]) - position;
      if constexpr (kFolds) other.offset = wraps_.fold(other.offset);
      other.distance_squared = add_dot(Law().LEAST_DISTANCE_SQUARED, other.offset, other.offset);
      real squared = select(equal(id_, ids[j]), real(HUGE_VALF), other.distance_squared);
      least = min(least, squared);
      if (threshold > kAllRound) {
        squared = select(Law().in_view(heading_, other, threshold), squared, real(HUGE_VALF));
      }
      store(squared, squares + k * kLanes);
    }
    found_.coinciding |= lane_bits(least <= Law().LEAST_DISTANCE_SQUARED);
    shortlist_.enter(count);
  }

  const State& actors_;
  const TreeIndex& tree_;
  const World& world_;
  bool is_own_tree_;
  float view_threshold_;
  float shortest_side_;
  Wraps<D> wraps_;
  Shortlist shortlist_;
  std::uint64_t examined_ = 0;

  Nearest found_;
  Vector<D> position_;
  Vector<D> heading_;
  bits id_;
  Vector<D> origin_;
  real spread_;
  std::array<std::array<float, kLanes>, D> slopes_;
};

template <int D>
HWY_FLATTEN std::uint64_t find_nearest(const Job& job, Span span,
                                       const std::function<void(const Nearest&)>& use) {
  Search<D> search(job);
  for (std::size_t i = span.begin; i < span.end; i += kLanes) {
    use(search.find({i, std::min(i + kLanes, span.end)}));
  }
  return search.examined();
}

NearestKernel nearest_in(int dimensions) {
  return dimensions == 2 ? find_nearest<2> : find_nearest<3>;
}

}  // namespace
}  // namespace shoal::core::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace shoal::core::cpu {

NearestKernel nearest_kernel(Simd simd, int dimensions) {
  return SHOAL_FOR_SIMD(simd, nearest_in)(dimensions);
}

}  // namespace shoal::core::cpu
#endif
