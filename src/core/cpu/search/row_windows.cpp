#include "core/cpu/search/row_windows.hpp"

namespace shoal::core::cpu {

namespace {

/// The first agent of a nonempty row whose x is not `is_before`. It is a binary search with no
/// branches, which would be mispredicted half the time.
template <class IsBefore>
std::size_t partition_row(const float* x, IndexRange row, const IsBefore& is_before) {
  std::size_t first = row.begin;
  for (std::size_t size = row.size(); size > 1; size -= size / 2)
    first += is_before(x[first + size / 2]) ? size / 2 : 0;
  return first + (is_before(x[first]) ? 1 : 0);
}

}  // namespace

Float3 minimum_image_sides(const World& world, float search_radius) {
  Float3 sides{};
  for (int axis = 0; axis < world.dimensions && world.boundary == Boundary::kWrap; ++axis) {
    const auto side = static_cast<float>(world.size[axis]);
    if (side < 2.01F * search_radius) sides[axis] = side;
  }
  return sides;
}

RowWindows::RowWindows(const CellList& neighbors, const World& world, float search_radius)
    : neighbors_(neighbors),
      world_(world),
      search_radius_(search_radius),
      wrap_sides_(minimum_image_sides(world, search_radius)) {
  for (int axis = 0; axis < world.dimensions && world.boundary == Boundary::kWrap; ++axis) {
    if (wrap_sides_[axis] == 0) periods_[axis] = static_cast<float>(world.size[axis]);
  }
}

std::size_t RowWindows::agent_count() const {
  std::size_t count = 0;
  for (const RowWindow& window : windows_) count += window.agents.size();
  return count;
}

/// `visit(periods, box)` adds the windows of the image that is shifted by that many periods in z,
/// y and x, and in which the strip has that box.
template <class Visit>
void RowWindows::for_each_image(const FloatBox& bounds, const Visit& visit) {
  std::array<int, 3> lowest{};
  std::array<int, 3> highest{};
  for (int axis = 0; axis < 3; ++axis) {
    if (periods_[axis] == 0) continue;
    lowest[axis] = reaches_world(bounds, axis, -periods_[axis]) ? -1 : 0;
    highest[axis] = reaches_world(bounds, axis, periods_[axis]) ? 1 : 0;
  }
  images_.clear();
  windows_.clear();
  for (int z = lowest[2]; z <= highest[2]; ++z) {
    for (int y = lowest[1]; y <= highest[1]; ++y) {
      for (int x = lowest[0]; x <= highest[0]; ++x) {
        const Float3 shift = {static_cast<float>(x) * periods_[0],
                              static_cast<float>(y) * periods_[1],
                              static_cast<float>(z) * periods_[2]};
        const std::size_t first = windows_.size();
        visit(std::array{z, y, x}, box_in_image(shift, bounds));
        if (windows_.size() > first) images_.push_back({shift, {first, windows_.size()}, {}});
      }
    }
  }
}

template <class Visit>
void RowWindows::for_each_row(const FloatBox& box, const Visit& visit) const {
  const RowGrid& grid = neighbors_.grid();
  const RowRange rows = neighbors_.occupied().intersection(
      {grid(box.low[1] - search_radius_, box.low[2] - search_radius_),
       grid(box.high[1] + search_radius_, box.high[2] + search_radius_)});
  for (std::int32_t z = rows.low.z; z <= rows.high.z; ++z) {
    for (std::int32_t y = rows.low.y; y <= rows.high.y; ++y) visit(Row{z, y});
  }
}

void RowWindows::list_all(const FloatBox& bounds) {
  for_each_image(bounds, [&](const std::array<int, 3>& /*periods*/, const FloatBox& box) {
    for_each_row(box, [&](Row row) {
      if (const IndexRange agents = neighbors_.find(row); !agents.empty())
        windows_.push_back({agents});
    });
  });
}

void RowWindows::list_half_shell(const FloatBox& bounds, IndexRange strip) {
  constexpr std::array<int, 3> kUnshifted{};
  const Row own = neighbors_.row_of(strip.begin);
  const float* x = neighbors_.agents().position[0].data();
  for_each_image(bounds, [&](const std::array<int, 3>& periods, const FloatBox& box) {
    if (periods < kUnshifted) return;
    const bool is_shifted = periods != kUnshifted;
    for_each_row(box, [&](Row row) {
      if (!is_shifted && row < own) return;
      IndexRange agents = neighbors_.find(row);
      if (agents.empty()) return;
      const float first_x = box.low[0] - search_radius_;
      const float last_x = box.high[0] + search_radius_;
      if (!is_shifted && row == own) {
        agents.begin = strip.begin;
      } else if (x[agents.begin] < first_x) {
        agents.begin = partition_row(x, agents, [=](float at) { return at < first_x; });
      }
      if (!agents.empty() && x[agents.end - 1] > last_x)
        agents.end = partition_row(x, agents, [=](float at) { return at <= last_x; });
      if (!agents.empty()) windows_.push_back({agents});
    });
  });
}

}  // namespace shoal::core::cpu
