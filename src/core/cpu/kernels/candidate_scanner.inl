// Finds neighbor candidates in a cell list. Compiled once per instruction set.
//
// Candidates come in the same order at any vector width: by periodic image, row, x and id. A wider
// vector gets more that are out of range, and laws add exactly zero for those.

#include "core/cpu/kernels/compress.inl"

/// Iterates over strips of actors and over the vectors of each, sliding a window along each nearby
/// row of neighbors. With a `kSlotSize`, it scans only the half shell and also finds `slots`.
template <int D, std::uint32_t kSlotSize = 0>
class CandidateScanner {
 public:
  HWY_NOINLINE CandidateScanner(const Job& job, IndexRange range)
      : actors_(*job.actors),
        neighbors_(*job.neighbors),
        rows_(neighbors_, job.constants.world, job.pass.search_radius),
        search_radius_(job.pass.search_radius),
        end_(range.end),
        strip_{range.begin, range.begin} {}

  HWY_NOINLINE ~CandidateScanner() = default;

  /// Moves on to the actors of the next row. Returns false after the last.
  HWY_NOINLINE bool next_strip() {
    if (strip_.end == end_) return false;
    strip_ = {strip_.end, std::min(actors_.find(actors_.row_of(strip_.end)).end, end_)};
    group_ = {strip_.begin, strip_.begin};
    if constexpr (kIsHalfShell) {
      rows_.list_half_shell(bounds_of(strip_), strip_);
    } else {
      rows_.list_all(bounds_of(strip_));
    }
    candidates_.resize(rows_.agent_count() + kLanes);
    for (Column<std::uint32_t>* column : {&vectors_.first, &vectors_.first_slot, &vectors_.lanes})
      column->resize(candidates_.size() / kLanes + rows_.window_count());
    if constexpr (kIsHalfShell) slots_.resize(candidates_.size());
    return true;
  }

  /// Moves on to the strip's next vector of actors. Returns false after the last.
  HWY_NOINLINE bool next_group() {
    if (group_.end == strip_.end) return false;
    group_ = {group_.end, std::min(group_.end + kLanes, strip_.end)};
    if constexpr (kIsHalfShell) rows_.windows_of(rows_.images()[0])[0].agents.begin = group_.begin;

    const FloatBox box = bounds_of(group_);
    std::size_t found = 0;
    for (PeriodicImage& image : rows_.images()) {
      image.candidates.begin = found;
      if (image.shift[0] == 0 || rows_.reaches_world(box, 0, image.shift[0])) {
        found = filter(rows_.windows_of(image), rows_.box_in_image(image.shift, box), found);
      }
      image.candidates.end = found;
    }
    candidate_count_ = found;
    candidates_[found] = 0;
    return true;
  }

  /// These two are indices into the actors' cell list.
  [[nodiscard]] IndexRange strip() const { return strip_; }
  [[nodiscard]] IndexRange group() const { return group_; }
  [[nodiscard]] RowWindows& rows() { return rows_; }
  [[nodiscard]] const RowWindows& rows() const { return rows_; }
  /// Indices into the neighbors' cell list, for all the images. In a half shell, the group itself
  /// comes first. One more valid index follows the last, for loops that look ahead.
  [[nodiscard]] std::span<const std::uint32_t> candidates() const {
    return {candidates_.data(), candidate_count_};
  }

  /// Each candidate's index plus its window's `slot_offset`, times `kSlotSize`.
  [[nodiscard]] const std::uint32_t* slots() const { return slots_.data(); }

 private:
  static constexpr bool kIsHalfShell = kSlotSize > 0;
  /// The vectors of neighbors that a group has to test.
  struct Vectors {
    Column<std::uint32_t> first;
    Column<std::uint32_t> first_slot;
    Column<std::uint32_t> lanes;  ///< a bit for each lane that may be a candidate
  };

  /// The actors lie in one row, so they are in order along x.
  [[nodiscard]] HWY_INLINE FloatBox bounds_of(IndexRange range) const {
    const VectorColumn& position = actors_.agents().position;
    FloatBox box{{position[0][range.begin]}, {position[0][range.end - 1]}};
    for (int axis = 1; axis < D; ++axis) {
      const real first = position[axis][range.begin];
      real low = first;
      real high = first;
      for (std::size_t i = range.begin; i < range.end; i += kLanes) {
        const real at =
            select(first_lanes(std::min(kLanes, range.end - i)), load(&position[axis][i]), first);
        low = min(low, at);
        high = max(high, at);
      }
      box.low[axis] = lowest_lane(low);
      box.high[axis] = highest_lane(high);
    }
    return box;
  }

  /// The first agent of the window whose x is not below `limit` or, if `kSkipsEqual`, is above it.
  /// It is nearly always within one stride, which is searched without a branch. Beyond that, the
  /// search gallops.
  template <bool kSkipsEqual>
  static HWY_INLINE std::size_t advance(const float* x, IndexRange window, float limit) {
    constexpr std::size_t kStride = std::max<std::size_t>(16, 2 * kLanes);
    for (std::size_t from = window.begin;;) {
      std::uint64_t behind = 0;
      for (std::size_t k = 0; k < kStride; k += kLanes) {
        behind |= std::uint64_t{lane_bits(kSkipsEqual ? load(x + from + k) <= limit
                                                      : load(x + from + k) < limit)}
                  << k;
      }
      const std::size_t next = from + kStride;
      from = std::min(from + std::countr_one(behind), window.end);
      if (HWY_LIKELY(from != next)) return from;
      for (std::size_t leap = kStride; from + leap < window.end && x[from + leap] < limit;
           leap *= 2) {
        from += leap;
      }
    }
  }

  /// Slides the windows to a range of x, and lists the vectors of neighbors that cover them. A loop
  /// over each window by itself would mispredict its short and irregular length.
  HWY_INLINE std::size_t list_vectors(std::span<RowWindow> windows, float first_x, float last_x) {
    const float* x = neighbors_.agents().position[0].data();
    std::uint32_t* firsts = vectors_.first.data();
    std::uint32_t* first_slots = vectors_.first_slot.data();
    std::uint32_t* masks = vectors_.lanes.data();
    const bits steps = bits(hn::Iota(Words(), 0)) << std::countr_zero(kLanes);
    std::size_t count = 0;
    for (RowWindow& window : windows) {
      const std::size_t row_end = window.agents.end;
      const std::size_t begin = advance<false>(x, window.agents, first_x);
      const std::size_t end =
          advance<true>(x, {std::max(window.reach, window.agents.begin), row_end}, last_x);
      const std::uint32_t slot_offset = window.slot_offset;
      window.agents.begin = begin;
      window.reach = end;
      const std::size_t vectors = (end - begin + kLanes - 1) / kLanes;
      std::size_t k = 0;
      do {
        const bits first = steps + static_cast<std::uint32_t>(begin + k * kLanes);
        store(first, firsts + count + k);
        if constexpr (kIsHalfShell) store(first + slot_offset, first_slots + count + k);
        const bits left = hn::Min((bits(static_cast<std::uint32_t>(end)) - first).v,
                                  bits(std::uint32_t{kLanes}).v);
        store(bits(bits(1U).v << left.v) - bits(1U), masks + count + k);
        k += kLanes;
      } while (HWY_UNLIKELY(k < vectors));
      count += vectors;
    }
    return count;
  }

  /// Appends the agents of an image's windows that are within range of the box.
  /// Takes and returns the number of candidates so far.
  HWY_INLINE std::size_t filter(std::span<RowWindow> windows, const FloatBox& box,
                                std::size_t found) {
    const VectorPointers<D> positions(neighbors_.agents().position);
    Vector<D> low(box.low[0], box.low[1], box.low[2]);
    Vector<D> high(box.high[0], box.high[1], box.high[2]);
    const real radius_squared = search_radius_ * search_radius_;
    const auto in_range = [&](std::size_t i) HWY_ATTR {
      Vector<D> at = positions.load(i);
      Vector<D> gap = at - Vector<D>(min(max(at.x, low.x), high.x), min(max(at.y, low.y), high.y),
                                     min(max(at.z, low.z), high.z));
      return dot(gap, gap) < radius_squared;
    };

    const std::size_t vectors =
        list_vectors(windows, box.low[0] - search_radius_, box.high[0] + search_radius_);

    // All the tests come first. Each has a long latency, which the compression would wait for.
    const std::uint32_t* firsts = vectors_.first.data();
    std::uint32_t* masks = vectors_.lanes.data();
    for (std::size_t k = 0; k < vectors; ++k) masks[k] &= lane_bits(in_range(firsts[k]));

    const std::uint32_t* first_slots = vectors_.first_slot.data();
    std::uint32_t* candidates = candidates_.data();
    std::uint32_t* slots = slots_.data();
    for (std::size_t k = 0; k < vectors; ++k) {
      const std::uint32_t lanes = masks[k];
      const bits indices = indices_of(lanes);
      if constexpr (kIsHalfShell) store((indices + first_slots[k]) * kSlotSize, slots + found);
      store(indices + firsts[k], candidates + found);
      found += std::popcount(lanes);
    }
    return found;
  }

  const CellList& actors_;
  const CellList& neighbors_;
  RowWindows rows_;
  float search_radius_;

  std::size_t end_;
  IndexRange strip_;
  IndexRange group_;
  Vectors vectors_;
  Column<std::uint32_t> candidates_;
  Column<std::uint32_t> slots_;
  std::size_t candidate_count_ = 0;
};
