#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/cpu/search/cell_list.hpp"

namespace shoal::core::cpu {

using Float3 = std::array<float, 3>;

struct FloatBox {
  Float3 low{};
  Float3 high{};
};

/// The part of a row of neighbors that is still to be scanned.
struct RowWindow {
  IndexRange agents;
  std::size_t reach = 0;          ///< the end of the part that the last actors reached
  std::uint32_t slot_offset = 0;  ///< from an agent's index to its slot in a `ReactionBuffer`
};

/// One copy of a periodic world. Its agents lie at their positions plus `shift`.
struct PeriodicImage {
  Float3 shift;
  IndexRange windows;
  IndexRange candidates;
};

/// The rows of neighbors that a strip may reach, by periodic image. A strip is consecutive actors
/// of one row.
class RowWindows {
 public:
  RowWindows(const CellList& neighbors, const World& world, float search_radius);

  /// Lists the rows in reach of a strip with these bounds, by image and then by row.
  void list_all(const FloatBox& bounds);
  /// Lists only the half shell, so that each pair within one cell list is seen from one side. The
  /// first window is the strip's own row, from the strip on. Each is cut to the strip's reach.
  void list_half_shell(const FloatBox& bounds, IndexRange strip);

  [[nodiscard]] std::span<PeriodicImage> images() { return images_; }
  [[nodiscard]] std::span<const PeriodicImage> images() const { return images_; }
  [[nodiscard]] std::span<RowWindow> windows_of(const PeriodicImage& image) {
    return {windows_.data() + image.windows.begin, image.windows.size()};
  }
  [[nodiscard]] std::size_t window_count() const { return windows_.size(); }
  [[nodiscard]] std::size_t agent_count() const;
  /// See `minimum_image_sides`.
  [[nodiscard]] const Float3& wrap_sides() const { return wrap_sides_; }

  /// The box relative to the agents of an image. It is unbounded along the axes of `wrap_sides`.
  [[nodiscard]] FloatBox box_in_image(const Float3& shift, FloatBox box) const {
    constexpr float kUnbounded = 1e30F;
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = wrap_sides_[axis] != 0 ? -kUnbounded : box.low[axis] - shift[axis];
      box.high[axis] = wrap_sides_[axis] != 0 ? kUnbounded : box.high[axis] - shift[axis];
    }
    return box;
  }

  /// Whether the box, seen from an image with this shift along an axis, is in reach of the world.
  [[nodiscard]] bool reaches_world(const FloatBox& box, int axis, float shift) const {
    return box.high[axis] - shift + search_radius_ >= world_.low[axis] &&
           box.low[axis] - shift - search_radius_ <= world_.high[axis];
  }

 private:
  template <class Visit>
  void for_each_image(const FloatBox& bounds, const Visit& visit);
  template <class Visit>
  void for_each_row(const FloatBox& box, const Visit& visit) const;

  const CellList& neighbors_;
  const World& world_;
  float search_radius_;
  Float3 wrap_sides_;
  Float3 periods_{};
  std::vector<PeriodicImage> images_;
  std::vector<RowWindow> windows_;
};

/// The world's side on each axis that is too short for images, since one neighbor could be in range
/// twice; else 0. A kernel takes the minimum image of each offset along these axes.
Float3 minimum_image_sides(const World& world, float search_radius);

}  // namespace shoal::core::cpu
