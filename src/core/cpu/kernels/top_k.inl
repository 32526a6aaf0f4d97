// Top-k selection for a vector of actors. Compiled once per instruction set.

/// Keeps the k smallest distances in each lane with a min/max insertion network, which needs no
/// branches or bookkeeping. The neighbors are recovered at the end from a log of the candidates.
class TopK {
 public:
  static constexpr std::size_t kMaxBatch = KnnTree::kBlock * KnnTree::kBranches;

  HWY_INLINE TopK(std::size_t count, float radius_squared)
      : count_(count), radius_squared_(radius_squared) {}

  HWY_INLINE void clear(mask live) {
    for (std::size_t k = 0; k < (count_ / kBlock + 1) * kBlock; ++k) ranks_[k] = radius_squared_;
    bound_ = select(live, real(radius_squared_), real(-1.0));
    batches_.clear();
    size_ = 0;
  }

  /// The squared distance beyond which no candidate qualifies. Negative in a lane with no actor.
  [[nodiscard]] HWY_INLINE real bound() const { return bound_; }

  /// Space for the next batch of candidates: their indices, which must ascend, and a vector of
  /// squared distances for each.
  struct CandidateBuffer {
    std::uint32_t* indices;
    float* distances_squared;
  };
  HWY_INLINE CandidateBuffer reserve() {
    if (HWY_UNLIKELY(size_ + kMaxBatch > indices_.size())) grow();
    return {&indices_[size_], &distances_squared_[size_ * kLanes]};
  }

  /// Inserts the batch just written, a block of ranks at a time so that they stay in registers.
  HWY_INLINE void insert(std::size_t candidates) {
    batches_.push_back({indices_[size_], {size_, size_ + candidates}});
    const float* from = &distances_squared_[size_ * kLanes];
    size_ += candidates;
    for (std::size_t first = 0; first <= count_; first += kBlock, from = losers_.data()) {
      std::array<real, kBlock> block;
      for (std::size_t k = 0; k < kBlock; ++k) block[k] = ranks_[first + k];
      for (std::size_t candidate = 0; candidate < candidates; ++candidate) {
        real loser = load(from + candidate * kLanes);
        for (real& rank : block) {
          // Distances are ordered like their bits, and integer units are more plentiful.
          const real winner = from_pattern(hn::Min(pattern_of(rank).v, pattern_of(loser).v));
          loser = from_pattern(hn::Max(pattern_of(rank).v, pattern_of(loser).v));
          rank = winner;
        }
        store(loser, &losers_[candidate * kLanes]);
      }
      for (std::size_t k = 0; k < kBlock; ++k) ranks_[first + k] = block[k];
    }
    bound_ = min(bound_, ranks_[count_ - 1]);
  }

  /// Returns the candidates that are in some lane's top k. `ids` is indexed like the tree.
  HWY_INLINE std::span<const KnnResult::Entry> collect(const Column<std::uint32_t>& ids) {
    std::ranges::sort(batches_, {}, &Batch::first_index);
    const real within = min(bound_, std::nextafter(radius_squared_, -1.0F));
    KnnResult::Entry* out = entries_.data();
    for (const Batch batch : batches_) {
      for (std::size_t k = batch.candidates.begin; k < batch.candidates.end; ++k) {
        const std::uint32_t lanes = lane_bits(load(&distances_squared_[k * kLanes]) <= within);
        *out = {indices_[k], lanes};
        out += lanes != 0 ? 1 : 0;
      }
    }
    const std::span selected(entries_.data(), out);
    for (std::uint32_t tied = lane_bits(equal(within, ranks_[count_])); tied != 0;
         tied &= tied - 1) {
      break_tie(std::countr_zero(tied), ids, selected);
    }
    return selected;
  }

 private:
  static constexpr std::size_t kBlock = 8;

  struct Batch {
    std::uint32_t first_index;
    IndexRange candidates;
  };

  HWY_NOINLINE void grow() {
    indices_.resize(2 * (size_ + kMaxBatch));
    entries_.resize(indices_.size());
    distances_squared_.resize(indices_.size() * kLanes);
  }

  /// Of the candidates exactly at a lane's bound, keeps those with the lowest ids.
  HWY_NOINLINE void break_tie(int lane, const Column<std::uint32_t>& ids,
                              std::span<KnnResult::Entry> selected) const {
    std::array<float, kLanes> bounds;
    store(bound_, bounds.data());
    auto vacancies = static_cast<std::ptrdiff_t>(count_);
    std::vector<std::uint32_t> tied;
    for (std::size_t k = 0; k < size_; ++k) {
      if (distances_squared_[k * kLanes + lane] < bounds[lane]) --vacancies;
      if (distances_squared_[k * kLanes + lane] == bounds[lane]) tied.push_back(ids[indices_[k]]);
    }
    std::ranges::nth_element(tied, tied.begin() + vacancies);
    const std::uint32_t first_loser = tied[vacancies];

    // The batches are sorted by index by now, like the entries.
    auto entry = selected.begin();
    for (const Batch batch : batches_) {
      for (std::size_t k = batch.candidates.begin; k < batch.candidates.end; ++k) {
        if (distances_squared_[k * kLanes + lane] != bounds[lane] || ids[indices_[k]] < first_loser)
          continue;
        while (entry->index != indices_[k]) ++entry;
        entry->lanes &= ~(1U << lane);
      }
    }
  }

  std::size_t count_;
  float radius_squared_;
  /// Ascending. Holds k + 1 distances, to detect a tie for the k-th.
  std::array<real, kMaxNeighbors + 1> ranks_;
  real bound_;
  std::array<float, kMaxBatch * kLanes> losers_;

  std::size_t size_ = 0;  ///< of the log
  Column<std::uint32_t> indices_;
  Column<float> distances_squared_;
  std::vector<Batch> batches_;
  Column<KnnResult::Entry> entries_;
};
