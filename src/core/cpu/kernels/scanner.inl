// Finds neighbor candidates in a cell list. Compiled once per instruction set.
//
// Candidates come in the same order at any vector width: by periodic image, row, x and id. A wider
// vector gets more that are out of range, and laws add exactly zero for those.

#include "core/cpu/kernels/compress.inl"

using Corner = std::array<float, 3>;

/// One copy of a periodic world. Its agents lie at their positions plus `shift`.
struct Image {
  Corner shift;
  Span windows;
  Span candidates;
};

/// Iterates over vectors of actors, sliding a window along each nearby row of neighbors.
template <int D>
class Scanner {
 public:
  Scanner(const Job& job, Span span)
      : actors_(*job.actors),
        neighbors_(*job.neighbors),
        world_(job.rules.world),
        reach_(job.pass.reach),
        end_(span.end),
        group_{span.begin, span.begin},
        strip_end_(span.begin) {
    for (int axis = 0; axis < D; ++axis) {
      const bool wraps = world_.boundary == Boundary::kWrap;
      const auto side = static_cast<float>(world_.size[axis]);
      (side < 2.01F * reach_ ? folds_ : periods_)[axis] = wraps ? side : 0;
    }
  }

  /// Moves on to the next vector of actors. Returns false after the last.
  HWY_NOINLINE bool next() {
    if (group_.end == end_) return false;
    if (group_.end == strip_end_) begin_strip();
    group_ = {group_.end, std::min(group_.end + kLanes, strip_end_)};

    const Box box = box_round(group_);
    std::size_t found = 0;
    for (Image& image : images_) {
      image.candidates.begin = found;
      const Box seen = box_in(image.shift, box);
      if (image.shift[0] == 0 || reaches_world(seen, 0)) {
        found = filter(image, seen, candidates_.data() + found) - candidates_.data();
      }
      image.candidates.end = found;
    }
    candidate_count_ = found;
    return true;
  }

  /// The current actors, as indices into their cell list. They share a row.
  [[nodiscard]] Span group() const { return group_; }
  [[nodiscard]] const std::vector<Image>& images() const { return images_; }
  /// Indices into the neighbors' cell list, for all the images.
  [[nodiscard]] const std::uint32_t* candidates() const { return candidates_.data(); }
  [[nodiscard]] std::size_t candidate_count() const { return candidate_count_; }
  /// The world's side on each axis that is too short for images, since one neighbor could be in
  /// range twice; else 0. The kernel takes the minimum image of each offset along these axes.
  [[nodiscard]] const Corner& folds() const { return folds_; }

 private:
  struct Box {
    Corner low{};
    Corner high{};
  };

  /// The actors lie in one row, so they are in order along x.
  [[nodiscard]] HWY_INLINE Box box_round(Span span) const {
    const Vectors& position = actors_.agents().position;
    Box box{{position[0][span.begin]}, {position[0][span.end - 1]}};
    for (int axis = 1; axis < D; ++axis) {
      const real first = position[axis][span.begin];
      real low = first;
      real high = first;
      for (std::size_t i = span.begin; i < span.end; i += kLanes) {
        const real at =
            select(first_lanes(std::min(kLanes, span.end - i)), load(&position[axis][i]), first);
        low = min(low, at);
        high = max(high, at);
      }
      box.low[axis] = lowest_lane(low);
      box.high[axis] = highest_lane(high);
    }
    return box;
  }

  /// The box relative to the agents of an image. It is unbounded along the axes of `wrap_sides`.
  [[nodiscard]] HWY_INLINE Box box_in(const Corner& shift, Box box) const {
    constexpr float kEndless = 1e30F;
    for (int axis = 0; axis < D; ++axis) {
      box.low[axis] = folds_[axis] != 0 ? -kEndless : box.low[axis] - shift[axis];
      box.high[axis] = folds_[axis] != 0 ? kEndless : box.high[axis] - shift[axis];
    }
    return box;
  }

  [[nodiscard]] HWY_INLINE bool reaches_world(const Box& box, int axis) const {
    return box.high[axis] + reach_ >= world_.low[axis] &&
           box.low[axis] - reach_ <= world_.high[axis];
  }

  /// A strip is the actors of one row. They all search the same rows of neighbors.
  HWY_NOINLINE void begin_strip() {
    const std::size_t first = group_.end;
    strip_end_ = std::min(actors_.find(actors_.row_of(first)).end, end_);
    const Box box = box_round({first, strip_end_});

    // The range of shifts, in periods on each axis, that bring the world within the search radius.
    std::array<int, 3> least{};
    std::array<int, 3> most{};
    for (int axis = 0; axis < D; ++axis) {
      if (periods_[axis] == 0) continue;
      const float period = periods_[axis];
      least[axis] = reaches_world(box_in({-period, -period, -period}, box), axis) ? -1 : 0;
      most[axis] = reaches_world(box_in({period, period, period}, box), axis) ? 1 : 0;
    }
    images_.clear();
    windows_.clear();
    for (int z = least[2]; z <= most[2]; ++z) {
      for (int y = least[1]; y <= most[1]; ++y) {
        for (int x = least[0]; x <= most[0]; ++x) {
          add_image({static_cast<float>(x) * periods_[0], static_cast<float>(y) * periods_[1],
                     static_cast<float>(z) * periods_[2]},
                    box);
        }
      }
    }
    std::size_t most_candidates = kLanes;
    for (const Span window : windows_) most_candidates += window.size();
    candidates_.resize(most_candidates);
  }

  void add_image(const Corner& shift, const Box& strip) {
    const Box box = box_in(shift, strip);
    const RowGrid& grid = neighbors_.grid();
    const RowRange rows =
        neighbors_.occupied().overlap({grid(box.low[1] - reach_, box.low[2] - reach_),
                                       grid(box.high[1] + reach_, box.high[2] + reach_)});
    const std::size_t first = windows_.size();
    for (std::int32_t z = rows.low.z; z <= rows.high.z; ++z) {
      for (std::int32_t y = rows.low.y; y <= rows.high.y; ++y) {
        const Span row = neighbors_.find({z, y});
        if (!row.empty()) windows_.push_back(row);
      }
    }
    if (windows_.size() > first) images_.push_back({shift, {first, windows_.size()}, {}});
  }

  /// The first agent of the window with x >= `limit`. It is nearly always within one stride, which
  /// is searched without a branch. Beyond that, the search gallops.
  static HWY_INLINE std::size_t advance(const float* x, Span window, float limit) {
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
  HWY_INLINE std::uint32_t* filter(const Image& image, const Box& box, std::uint32_t* out) {
    const Vectors& position = neighbors_.agents().position;
    const float* x = position[0].data();
    const float* y = position[1].data();
    const float* z = position[2].data();
    Vector<D> low(box.low[0], box.low[1], box.low[2]);
    Vector<D> high(box.high[0], box.high[1], box.high[2]);
    const real reach_squared = reach_ * reach_;
    const auto in_reach = [&](std::size_t i) HWY_ATTR {
      Vector<D> at(load(x + i), load(y + i), D == 3 ? load(z + i) : real());
      Vector<D> gap = at - Vector<D>(min(max(at.x, low.x), high.x), min(max(at.y, low.y), high.y),
                                     min(max(at.z, low.z), high.z));
      return dot(gap, gap) < reach_squared;
    };

    const float first_x = box.low[0] - reach_;
    const float last_x = box.high[0] + reach_;
    const std::span<Span> windows(windows_.data() + image.windows.begin, image.windows.size());
    for (Span& window : windows) window.begin = advance(x, window, first_x);
    for (const Span window : windows) {
      std::size_t i = window.begin;
      bits first = static_cast<std::uint32_t>(i);
      for (; i + kLanes < window.end && x[i + kLanes] <= last_x; i += kLanes) {
        out = append_lanes(in_reach(i), first, out);
        first = first + std::uint32_t{kLanes};
      }
      out = append_lanes(in_reach(i) && first_lanes(std::min(window.end - i, kLanes)), first, out);
    }
    return out;
  }

  const Index& actors_;
  const Index& neighbors_;
  const World& world_;
  float reach_;
  Corner periods_{};
  Corner folds_{};

  std::size_t end_;
  Span group_;
  std::size_t strip_end_;
  std::vector<Image> images_;
  /// The unscanned part of each row of neighbors. Actors advance along x, so it only shrinks.
  std::vector<Span> windows_;
  Column<std::uint32_t> candidates_;
  std::size_t candidate_count_ = 0;
};
