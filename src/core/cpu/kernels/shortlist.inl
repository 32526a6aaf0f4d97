// Top-k selection for a vector of actors. Compiled once per instruction set.

/// Keeps the k smallest distances in each lane with a min/max insertion network, which needs no
/// branches or bookkeeping. The neighbors are recovered at the end from a log of the candidates.
class Shortlist {
 public:
  static constexpr std::size_t kMostOffers = TreeIndex::kBlock * TreeIndex::kBranches;

  HWY_INLINE Shortlist(std::size_t count, float radius_squared)
      : count_(count), radius_squared_(radius_squared) {}

  HWY_INLINE void clear(mask live) {
    for (std::size_t k = 0; k < (count_ / kBlock + 1) * kBlock; ++k) ranks_[k] = radius_squared_;
    bound_ = select(live, real(radius_squared_), real(-1.0));
    runs_.clear();
    size_ = 0;
  }

  /// The squared distance beyond which no candidate qualifies. Negative in a lane with no actor.
  [[nodiscard]] HWY_INLINE real bound() const { return bound_; }

  /// Space for the next batch of candidates: their indices, which must ascend, and a vector of
  /// squared distances for each.
  struct Desk {
    std::uint32_t* places;
    float* squares;
  };
  HWY_INLINE Desk desk() {
    if (HWY_UNLIKELY(size_ + kMostOffers > places_.size())) grow();
    return {&places_[size_], &squares_[size_ * kLanes]};
  }

  /// Inserts the batch just written, a block of ranks at a time so that they stay in registers.
  HWY_INLINE void enter(std::size_t offers) {
    runs_.push_back({places_[size_], {size_, size_ + offers}});
    const float* from = &squares_[size_ * kLanes];
    size_ += offers;
    for (std::size_t first = 0; first <= count_; first += kBlock, from = losers_.data()) {
      std::array<real, kBlock> block;
      for (std::size_t k = 0; k < kBlock; ++k) block[k] = ranks_[first + k];
      for (std::size_t offer = 0; offer < offers; ++offer) {
        real loser = load(from + offer * kLanes);
        for (real& rank : block) {
          const real winner = min(rank, loser);
          loser = max(rank, loser);
          rank = winner;
        }
        store(loser, &losers_[offer * kLanes]);
      }
      for (std::size_t k = 0; k < kBlock; ++k) ranks_[first + k] = block[k];
    }
    bound_ = min(bound_, ranks_[count_ - 1]);
  }

  /// Returns the candidates that are in some lane's top k. `ids` is indexed like the tree.
  HWY_INLINE std::span<const Nearest::Choice> choose(const Column<std::uint32_t>& ids) {
    std::ranges::sort(runs_, {}, &Run::first_place);
    const real within = min(bound_, std::nextafter(radius_squared_, -1.0F));
    Nearest::Choice* out = choices_.data();
    for (const Run run : runs_) {
      for (std::size_t k = run.offers.begin; k < run.offers.end; ++k) {
        const std::uint32_t lanes = lane_bits(load(&squares_[k * kLanes]) <= within);
        *out = {places_[k], lanes};
        out += lanes != 0 ? 1 : 0;
      }
    }
    const std::span chosen(choices_.data(), out);
    for (std::uint32_t tied = lane_bits(equal(within, ranks_[count_])); tied != 0;
         tied &= tied - 1) {
      break_tie(std::countr_zero(tied), ids, chosen);
    }
    return chosen;
  }

 private:
  static constexpr std::size_t kBlock = 8;

  struct Run {
    std::uint32_t first_place;
    Span offers;
  };

  HWY_NOINLINE void grow() {
    places_.resize(2 * (size_ + kMostOffers));
    choices_.resize(places_.size());
    squares_.resize(places_.size() * kLanes);
  }

  /// Of the candidates exactly at a lane's bound, keeps those with the lowest ids.
  HWY_NOINLINE void break_tie(int lane, const Column<std::uint32_t>& ids,
                              std::span<Nearest::Choice> chosen) const {
    std::array<float, kLanes> bounds;
    store(bound_, bounds.data());
    auto vacancies = static_cast<std::ptrdiff_t>(count_);
    std::vector<std::uint32_t> tied;
    for (std::size_t k = 0; k < size_; ++k) {
      if (squares_[k * kLanes + lane] < bounds[lane]) --vacancies;
      if (squares_[k * kLanes + lane] == bounds[lane]) tied.push_back(ids[places_[k]]);
    }
    std::ranges::nth_element(tied, tied.begin() + vacancies);
    const std::uint32_t first_loser = tied[vacancies];

    // The batches are sorted by index by now, like the entries.
    auto choice = chosen.begin();
    for (const Run run : runs_) {
      for (std::size_t k = run.offers.begin; k < run.offers.end; ++k) {
        if (squares_[k * kLanes + lane] != bounds[lane] || ids[places_[k]] < first_loser) continue;
        while (choice->place != places_[k]) ++choice;
        choice->lanes &= ~(1U << lane);
      }
    }
  }

  std::size_t count_;
  float radius_squared_;
  /// Ascending. Holds k + 1 distances, to detect a tie for the k-th.
  std::array<real, kMostNeighbors + 1> ranks_;
  real bound_;
  std::array<float, kMostOffers * kLanes> losers_;

  std::size_t size_ = 0;  ///< of the log
  Column<std::uint32_t> places_;
  Column<float> squares_;
  std::vector<Run> runs_;
  Column<Nearest::Choice> choices_;
};
