#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>

#include "core/model/model.hpp"

namespace shoal::core::cpu {

/// A row is a strip of space that runs along x. In 2D, `z` is 0.
struct Row {
  std::int32_t z = 0;
  std::int32_t y = 0;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the comparison with 0.
  friend auto operator<=>(const Row&, const Row&) = default;
};

/// The rows from `low` to `high` on both axes, inclusive. Empty by default.
struct RowRange {
  Row low{INT32_MAX, INT32_MAX};
  Row high{INT32_MIN, INT32_MIN};

  void include(const RowRange& other) {
    low = {std::min(low.z, other.low.z), std::min(low.y, other.low.y)};
    high = {std::max(high.z, other.high.z), std::max(high.y, other.high.y)};
  }
  [[nodiscard]] RowRange intersection(const RowRange& other) const {
    return {{std::max(low.z, other.low.z), std::max(low.y, other.low.y)},
            {std::min(high.z, other.high.z), std::min(high.y, other.high.y)}};
  }
};

/// Maps one coordinate to a row number. The mapping is monotonic despite rounding, which is all
/// that an exact search requires.
struct RowScale {
  float origin = 0;
  float rows_per_meter = 0;

  [[nodiscard]] std::int32_t operator()(float coordinate) const {
    constexpr float kMaxRow = 0x1p22F;  // past this, floats lie half a row apart
    const float rows =
        std::min(std::max((coordinate - origin) * rows_per_meter, -kMaxRow), kMaxRow);
    const auto truncated = static_cast<std::int32_t>(rows);
    return truncated - (rows < static_cast<float>(truncated) ? 1 : 0);
  }
};

/// Maps (y, z) to a row.
struct RowGrid {
  RowGrid() = default;
  /// Rows at least `width` wide. In a closed box they are widened to fill it.
  RowGrid(const World& world, double width) : y(scale(world, 1, width)) {
    if (world.dimensions == 3) z = scale(world, 2, width);
  }

  [[nodiscard]] Row operator()(float at_y, float at_z) const { return {z(at_z), y(at_y)}; }

  RowScale y;
  RowScale z;

 private:
  static RowScale scale(const World& world, int axis, double width) {
    const double side = world.size[axis];
    const bool fills = world.boundary != Boundary::kOpen && side > 8 * width;
    const double rows_per_meter = fills ? scalar::floor(side / width) / side : 1 / width;
    return {static_cast<float>(world.low[axis]), static_cast<float>(rows_per_meter)};
  }
};

}  // namespace shoal::core::cpu
