#include "core/sim/measure/pairs.hpp"

#include <atomic>
#include <numeric>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "core/cpu/search/row_windows.hpp"

namespace shoal::core {
namespace {

/// A cell list of a frame's agents, whose ids are their rows.
class PairFinder {
 public:
  PairFinder(const Frame& frame, const World& world, double radius, const ThreadPool& workers)
      : world_(world), radius_(radius), state_(world.dimensions, frame.size()) {
    std::iota(state_.id.begin(), state_.id.end(), 0);
    for (std::size_t i = 0; i < frame.size(); ++i)
      state_.position.set(i, to_vec3d(frame.position[i]));
    cells_.assign({1}, {world, reach_});
    cells_.sort_copy(state_, workers);
  }

  /// Calls `visit` on each pair whose first agent is in this range of the cell list.
  template <class Visit>
  void scan(IndexRange range, const Visit& visit) const {
    const State& agents = cells_.agents();
    const float* x = agents.position[0].data();
    cpu::RowWindows rows(cells_, world_, reach_);
    for (std::size_t i = range.begin; i < range.end; ++i) {
      const Vec3d from = agents.position.get(i);
      const auto point = std::bit_cast<cpu::Float3>(to_vec3(from));
      rows.list_all({point, point});
      for (const cpu::PeriodicImage& image : rows.images()) {
        const cpu::FloatBox box = rows.box_in_image(image.shift, {point, point});
        for (const cpu::RowWindow& window : rows.windows_of(image)) {
          const auto [begin, end] = window.agents;
          for (std::size_t j = std::lower_bound(x + begin, x + end, box.low[0] - reach_) - x;
               j < end && x[j] <= box.high[0] + reach_; ++j) {
            if (agents.id[j] <= agents.id[i]) continue;
            const Vec3d offset = world_.minimum_image(agents.position.get(j) - from);
            if (dot(offset, offset) < radius_ * radius_ && is_in_image(offset, j, box, rows))
              visit(Pair{agents.id[i], agents.id[j], to_vec3(offset)});
          }
        }
      }
    }
  }

 private:
  /// In a small world the windows of several images hold one agent, and only the nearest counts.
  [[nodiscard]] bool is_in_image(const Vec3d& offset, std::size_t j, const cpu::FloatBox& box,
                                 const cpu::RowWindows& rows) const {
    const Vec3d apart = cells_.agents().position.get(j) - offset;
    for (int axis = 0; axis < world_.dimensions && world_.boundary == Boundary::kWrap; ++axis) {
      const bool has_images = rows.wrap_sides()[axis] == 0;
      if (has_images && std::abs(apart[axis] - box.low[axis]) > 0.5 * world_.size[axis])
        return false;
    }
    return true;
  }

  const World& world_;
  double radius_;
  float reach_ = static_cast<float>(radius_ * (1 + 1e-4));
  State state_;
  cpu::CellList cells_;
};

}  // namespace

std::vector<Pair> find_pairs(const Frame& frame, const World& world, double radius,
                             const ThreadPool& workers) {
  if (!(radius >= kPositive.low && radius <= kPositive.high))
    refuse("pairs", "the radius cannot be {}; use {:g} to {:g}", radius, kPositive.low,
           kPositive.high);
  if (frame.size() < 2) return {};
  const PairFinder finder(frame, world, radius, workers);

  // Counting in batches refuses a radius that is far too large without finishing the count.
  constexpr std::size_t kBatch = 1024;
  constexpr std::size_t kGrain = 64;
  constexpr double kBytesPerPair = 3 * sizeof(Pair);  // with room for the caller's copies
  std::vector<std::size_t> starts(frame.size() + 1);
  std::atomic<std::size_t> total = 0;
  for (std::size_t first = 0, checked = 1'000'000; first < frame.size(); first += kBatch) {
    workers.for_ranges(std::min(kBatch, frame.size() - first), kGrain, [&](IndexRange range) {
      std::size_t found = 0;
      finder.scan({first + range.begin, first + range.end}, [&](const Pair& pair) {
        ++starts[pair.first + 1];
        ++found;
      });
      total += found;
    });
    if (total <= checked) continue;
    checked = total + total / 8;
    require_memory(kBytesPerPair * static_cast<double>(checked), "pairs", "so many pairs",
                   "use a smaller radius");
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  std::vector<Pair> pairs(total);
  std::vector<std::size_t> ends = starts;
  workers.for_ranges(frame.size(), kGrain, [&](IndexRange range) {
    finder.scan(range, [&](const Pair& pair) { pairs[ends[pair.first]++] = pair; });
  });
  workers.for_each(frame.size(), kGrain, [&](std::size_t i) {
    std::ranges::sort(pairs.data() + starts[i], pairs.data() + ends[i], {}, &Pair::second);
  });
  return pairs;
}

}  // namespace shoal::core
