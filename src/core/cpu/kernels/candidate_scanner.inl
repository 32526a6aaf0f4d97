// Finds neighbor candidates in a cell list. Compiled once per instruction set.
//
// Candidates come in the same order at any vector width: by periodic image, row, x and id. A wider
// vector gets more that are out of range, and laws add exactly zero for those.

#include "core/cpu/kernels/compress.inl"

using Float3 = std::array<float, 3>;

/// One copy of a periodic world. Its agents lie at their positions plus `shift`.
struct PeriodicImage {
  Float3 shift;
  IndexRange windows;
  IndexRange candidates;
};

/// Iterates over vectors of actors, sliding a window along each nearby row of neighbors.
template <int D>
class CandidateScanner {
 public:
  HWY_NOINLINE CandidateScanner(const Job& job, IndexRange range)
      : actors_(*job.actors),
        neighbors_(*job.neighbors),
        world_(job.constants.world),
        search_radius_(job.pass.search_radius),
        end_(range.end),
        group_{range.begin, range.begin},
        strip_end_(range.begin) {
    for (int axis = 0; axis < D; ++axis) {
      const bool wraps = world_.boundary == Boundary::kWrap;
      const auto side = static_cast<float>(world_.size[axis]);
      (side < 2.01F * search_radius_ ? wrap_sides_ : periods_)[axis] = wraps ? side : 0;
    }
  }

  HWY_NOINLINE ~CandidateScanner() = default;

  /// Moves on to the next vector of actors. Returns false after the last.
  HWY_NOINLINE bool next() {
    if (group_.end == end_) return false;
    if (group_.end == strip_end_) begin_strip();
    group_ = {group_.end, std::min(group_.end + kLanes, strip_end_)};

    const Box box = bounds_of(group_);
    std::size_t found = 0;
    for (PeriodicImage& image : images_) {
      image.candidates.begin = found;
      const Box shifted = box_in_image(image.shift, box);
      if (image.shift[0] == 0 || reaches_world(shifted, 0)) {
        found = filter(image, shifted, candidates_.data() + found) - candidates_.data();
      }
      image.candidates.end = found;
    }
    candidate_count_ = found;
    return true;
  }

  /// The current actors, as indices into their cell list. They share a row.
  [[nodiscard]] IndexRange group() const { return group_; }
  [[nodiscard]] const std::vector<PeriodicImage>& images() const { return images_; }
  /// Indices into the neighbors' cell list, for all the images.
  [[nodiscard]] const std::uint32_t* candidates() const { return candidates_.data(); }
  [[nodiscard]] std::size_t candidate_count() const { return candidate_count_; }
  /// The world's side on each axis that is too short for images, since one neighbor could be in
  /// range twice; else 0. The kernel takes the minimum image of each offset along these axes.
  [[nodiscard]] const Float3& wrap_sides() const { return wrap_sides_; }

 private:
  struct Box {
    Float3 low{};
    Float3 high{};
  };

  /// The actors lie in one row, so they are in order along x.
  [[nodiscard]] HWY_INLINE Box bounds_of(IndexRange range) const {
    const VectorColumn& position = actors_.agents().position;
    Box box{{position[0][range.begin]}, {position[0][range.end - 1]}};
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

  /// The box relative to the agents of an image. It is unbounded along the axes of `wrap_sides`.
  [[nodiscard]] HWY_INLINE Box box_in_image(const Float3& shift, Box box) const {
    constexpr float kUnbounded = 1e30F;
    for (int axis = 0; axis < D; ++axis) {
      box.low[axis] = wrap_sides_[axis] != 0 ? -kUnbounded : box.low[axis] - shift[axis];
      box.high[axis] = wrap_sides_[axis] != 0 ? kUnbounded : box.high[axis] - shift[axis];
    }
    return box;
  }

  [[nodiscard]] HWY_INLINE bool reaches_world(const Box& box, int axis) const {
    return box.high[axis] + search_radius_ >= world_.low[axis] &&
           box.low[axis] - search_radius_ <= world_.high[axis];
  }

  /// A strip is the actors of one row. They all search the same rows of neighbors.
  HWY_NOINLINE void begin_strip() {
    const std::size_t first = group_.end;
    strip_end_ = std::min(actors_.find(actors_.row_of(first)).end, end_);
    const Box box = bounds_of({first, strip_end_});

    // The range of shifts, in periods on each axis, that bring the world within the search radius.
    std::array<int, 3> min_shift{};
    std::array<int, 3> max_shift{};
    for (int axis = 0; axis < D; ++axis) {
      if (periods_[axis] == 0) continue;
      const float period = periods_[axis];
      min_shift[axis] =
          reaches_world(box_in_image({-period, -period, -period}, box), axis) ? -1 : 0;
      max_shift[axis] = reaches_world(box_in_image({period, period, period}, box), axis) ? 1 : 0;
    }
    images_.clear();
    windows_.clear();
    for (int z = min_shift[2]; z <= max_shift[2]; ++z) {
      for (int y = min_shift[1]; y <= max_shift[1]; ++y) {
        for (int x = min_shift[0]; x <= max_shift[0]; ++x) {
          add_image({static_cast<float>(x) * periods_[0], static_cast<float>(y) * periods_[1],
                     static_cast<float>(z) * periods_[2]},
                    box);
        }
      }
    }
    std::size_t max_candidates = kLanes;
    for (const IndexRange window : windows_) max_candidates += window.size();
    candidates_.resize(max_candidates);
  }

  void add_image(const Float3& shift, const Box& strip) {
    const Box box = box_in_image(shift, strip);
    const RowGrid& grid = neighbors_.grid();
    const RowRange rows = neighbors_.occupied().intersection(
        {grid(box.low[1] - search_radius_, box.low[2] - search_radius_),
         grid(box.high[1] + search_radius_, box.high[2] + search_radius_)});
    const std::size_t first = windows_.size();
    for (std::int32_t z = rows.low.z; z <= rows.high.z; ++z) {
      for (std::int32_t y = rows.low.y; y <= rows.high.y; ++y) {
        const IndexRange row = neighbors_.find({z, y});
        if (!row.empty()) windows_.push_back(row);
      }
    }
    if (windows_.size() > first) images_.push_back({shift, {first, windows_.size()}, {}});
  }

  /// The first agent of the window with x >= `limit`. It is nearly always within one stride, which
  /// is searched without a branch. Beyond that, the search gallops.
  static HWY_INLINE std::size_t advance(const float* x, IndexRange window, float limit) {
    constexpr std::size_t kStride = std::max<std::size_t>(16, 2 * kLanes);
    for (std::size_t from = window.begin;;) {
      std::uint64_t behind = 0;
      for (std::size_t k = 0; k < kStride; k += kLanes) {
        behind |= std::uint64_t{lane_bits(load(x + from + k) < limit)} << k;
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

  /// Advances an image's windows to the box, and appends their agents that are within range of it.
  HWY_INLINE std::uint32_t* filter(const PeriodicImage& image, const Box& box, std::uint32_t* out) {
    const VectorColumn& position = neighbors_.agents().position;
    const float* x = position[0].data();
    const float* y = position[1].data();
    const float* z = position[2].data();
    Vector<D> low(box.low[0], box.low[1], box.low[2]);
    Vector<D> high(box.high[0], box.high[1], box.high[2]);
    const real radius_squared = search_radius_ * search_radius_;
    const auto in_range = [&](std::size_t i) HWY_ATTR {
      Vector<D> at(load(x + i), load(y + i), D == 3 ? load(z + i) : real());
      Vector<D> gap = at - Vector<D>(min(max(at.x, low.x), high.x), min(max(at.y, low.y), high.y),
                                     min(max(at.z, low.z), high.z));
      return dot(gap, gap) < radius_squared;
    };

    const float first_x = box.low[0] - search_radius_;
    const float last_x = box.high[0] + search_radius_;
    const std::span<IndexRange> windows(windows_.data() + image.windows.begin,
                                        image.windows.size());
    for (IndexRange& window : windows) window.begin = advance(x, window, first_x);
    for (const IndexRange window : windows) {
      std::size_t i = window.begin;
      bits first = static_cast<std::uint32_t>(i);
      for (; i + kLanes < window.end && x[i + kLanes] <= last_x; i += kLanes) {
        out = append_lanes(in_range(i), first, out);
        first = first + std::uint32_t{kLanes};
      }
      out = append_lanes(in_range(i) && first_lanes(std::min(window.end - i, kLanes)), first, out);
    }
    return out;
  }

  const CellList& actors_;
  const CellList& neighbors_;
  const World& world_;
  float search_radius_;
  Float3 periods_{};
  Float3 wrap_sides_{};

  std::size_t end_;
  IndexRange group_;
  std::size_t strip_end_;
  std::vector<PeriodicImage> images_;
  /// The unscanned part of each row of neighbors. Actors advance along x, so it only shrinks.
  std::vector<IndexRange> windows_;
  Column<std::uint32_t> candidates_;
  std::size_t candidate_count_ = 0;
};
