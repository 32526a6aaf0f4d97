#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/geometry/transform.hpp"

namespace shoal::core {

/// One animated property of a glTF node. It holds still before its first key and after its last.
struct Channel {
  enum class Interpolation { kStep, kLinear, kCubic };
  using Sample = std::array<double, 4>;

  Interpolation interpolation = Interpolation::kStep;
  std::vector<double> times = {0};
  /// One for each time. A cubic has three: the tangent in, the value and the tangent out.
  std::vector<Sample> samples;

  [[nodiscard]] Point point_at(double time) const;
  [[nodiscard]] Quaternion rotation_at(double time) const;
};

/// How a node moves, its parents' motion included.
struct NodeMotion {
  struct Link {
    Affine matrix;  ///< a node has this or the three channels, and the others do nothing
    Channel translation{.samples = {{0, 0, 0}}};
    Channel rotation{.samples = {{0, 0, 0, 1}}};
    Channel scale{.samples = {{1, 1, 1}}};

    [[nodiscard]] Affine at(double time) const;
  };

  std::vector<Link> links;              ///< from the node up to the root
  std::optional<double> field_of_view;  ///< in radians from top to bottom, if it is a camera

  [[nodiscard]] Affine at(double time) const;
  /// Whether a step key changes it at once, after `from` and up to `to`.
  [[nodiscard]] bool jumps_between(double from, double to) const;
};

}  // namespace shoal::core
