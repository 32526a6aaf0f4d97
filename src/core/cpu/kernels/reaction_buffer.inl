// Collects the reactions of a half-shell sum. Compiled once per instruction set.

/// The actor at place p in its strip adds to lane p % kReactionLanes of each neighbor's reaction.
/// That is the same on every instruction set, and leaves the sum across lanes until the end.
inline constexpr std::size_t kReactionLanes = 8;

/// Adds weight · offset to one neighbor's lanes, from `lanes` on.
template <int D>
HWY_INLINE void add_reaction(float* lanes, real weight, Vector<D> offset) {
  for (int axis = 0; axis < D; ++axis, lanes += kReactionLanes) {
#if HWY_TARGET == HWY_AVX3
    // The lower half goes first, as two narrower vectors would.
    const hn::Half<Floats> half;
    const auto lower = hn::MulAdd(hn::LowerHalf(half, weight.v),
                                  hn::LowerHalf(half, offset[axis].v), hn::LoadU(half, lanes));
    hn::StoreU(
        hn::MulAdd(hn::UpperHalf(half, weight.v), hn::UpperHalf(half, offset[axis].v), lower), half,
        lanes);
#else
    store(fma(weight, offset[axis], load(lanes)), lanes);
#endif
  }
}

/// Gives each agent of the current windows a slot for its reactions. Consecutive strips share most
/// of their rows, so a range of slots stays open until a strip no longer needs it.
template <int D>
class ReactionBuffer {
 public:
  static constexpr std::size_t kSlotFloats = D * kReactionLanes;

  explicit ReactionBuffer(const CellList& agents, PartialField& result)
      : agent_count_(agents.size()), result_(result) {}
  HWY_NOINLINE ~ReactionBuffer() = default;

  /// Valid until the next `open`.
  [[nodiscard]] float* slots() const { return result_.reactions.data(); }

  /// Sets each window's `slot_offset`.
  HWY_NOINLINE void open(RowWindows& rows) {
    unopened_.clear();
    for (const PeriodicImage& image : rows.images()) {
      for (RowWindow& window : rows.windows_of(image)) {
        const auto range = std::ranges::find_if(open_, [&](const OpenRange& other) {
          return other.contains(window.agents) && other.shift == image.shift;
        });
        if (range == open_.end()) {
          unopened_.emplace_back(&window, image.shift);
        } else {
          range->is_needed = true;
          window.slot_offset = range->slot_offset();
        }
      }
    }
    close_unneeded();
    for (const auto& [window, shift] : unopened_)
      window->slot_offset = add(window->agents, shift)->slot_offset();
  }

  /// Moves the reactions of the ranges that are not marked as needed to the result.
  HWY_NOINLINE void close_unneeded() {
    for (const OpenRange& range : open_) {
      if (!range.is_needed) sum_lanes(range);
    }
    std::erase_if(open_, [](const OpenRange& range) { return !range.is_needed; });
    for (OpenRange& range : open_) range.is_needed = false;
  }

 private:
  using Quartet [[gnu::vector_size(16)]] = float;

  struct OpenRange {
    IndexRange agents;
    Float3 shift;
    IndexRange slots;  ///< a multiple of four
    bool is_needed = false;

    [[nodiscard]] bool contains(IndexRange other) const {
      return std::max(agents.end, other.end) - std::min(agents.begin, other.begin) == agents.size();
    }
    [[nodiscard]] std::uint32_t slot_offset() const {
      return static_cast<std::uint32_t>(slots.begin - agents.begin);
    }
  };

  /// Takes the first gap that is large enough. It includes a few more agents on either side, since
  /// the next strip's window will differ a little.
  HWY_INLINE auto add(IndexRange agents, const Float3& shift) {
    const std::size_t margin = std::min<std::size_t>(agents.size() / 4, 4);
    agents = {agents.begin - std::min(agents.begin, margin),
              std::min(agents.end + margin, agent_count_)};
    const std::size_t size = (agents.size() + 3) / 4 * 4;
    std::size_t first = 0;
    auto after = open_.begin();
    for (; after != open_.end() && after->slots.begin < first + size; ++after)
      first = after->slots.end;
    result_.reactions.resize(std::max(result_.reactions.size(), (first + size) * kSlotFloats));
    return open_.insert(after, {agents, shift, {first, first + size}});
  }

  /// Sums across the lanes in a fixed order, for four slots at a time, and clears them.
  HWY_INLINE void sum_lanes(const OpenRange& range) {
    const std::array<float*, 3> sums = result_.append(range.agents);
    float* first = slots() + range.slots.begin * kSlotFloats;
    for (std::size_t k = 0, size = range.slots.size(); k < size; k += 4, first += 4 * kSlotFloats) {
      for (int axis = 0; axis < D; ++axis) {
        const auto halves = [&](std::size_t slot) HWY_ATTR {
          const float* lanes = first + slot * kSlotFloats + axis * kReactionLanes;
          Quartet low;
          Quartet high;
          std::memcpy(&low, lanes, sizeof low);
          std::memcpy(&high, lanes + 4, sizeof high);
          return low + high;
        };
        const auto pairs = [](Quartet a, Quartet b) HWY_ATTR {
          return __builtin_shufflevector(a, b, 0, 2, 4, 6) +
                 __builtin_shufflevector(a, b, 1, 3, 5, 7);
        };
        // The reactions were summed along the offsets to the neighbor, and act the other way.
        const Quartet sum = -pairs(pairs(halves(0), halves(1)), pairs(halves(2), halves(3)));
        std::memcpy(sums[axis] + k, &sum, sizeof sum);
      }
#pragma GCC unroll 12
      for (std::size_t lane = 0; lane < 4 * kSlotFloats; lane += kLanes)
        store(real(0.0), first + lane);
    }
  }

  std::size_t agent_count_;
  PartialField& result_;
  std::vector<OpenRange> open_;                          ///< in the order of their slots
  std::vector<std::pair<RowWindow*, Float3>> unopened_;  ///< with their shifts
};
