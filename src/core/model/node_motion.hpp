#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/geometry/transform.hpp"

namespace shoal::core {

struct TimeSpan {
  double first = 0;
  double last = 0;
};

/// One animated property of a glTF node. It is constant before its first keyframe and after its
/// last.
struct AnimationChannel {
  enum class Interpolation { kStep, kLinear, kCubic };
  using Sample = std::array<double, 4>;

  Interpolation interpolation = Interpolation::kStep;
  std::vector<double> times = {0};
  /// One per time, or three if cubic: in-tangent, value and out-tangent.
  std::vector<Sample> samples;

  [[nodiscard]] Vec3d vector_at(double time) const;
  [[nodiscard]] Quaternion rotation_at(double time) const;
  /// From its first change of value to its last. Empty if it is constant.
  [[nodiscard]] std::optional<TimeSpan> active_span() const;
};

/// The animated world transform of a glTF node, including its ancestors'.
struct NodeMotion {
  struct Link {
    Affine matrix;  ///< a node uses either this or the channels; the rest are identity
    AnimationChannel translation{.samples = {{0, 0, 0}}};
    AnimationChannel rotation{.samples = {{0, 0, 0, 1}}};
    AnimationChannel scale{.samples = {{1, 1, 1}}};

    [[nodiscard]] Affine at(double time) const;
  };

  std::vector<Link> links;              ///< from the node up to the root
  std::optional<double> field_of_view;  ///< vertical, in radians; only for a camera
  double start = 0;                     ///< the time on the file's clock that plays at time 0

  /// The times of these functions are the scene's.
  [[nodiscard]] Affine at(double time) const;
  /// Whether a step-interpolated channel changes value in (from, to].
  [[nodiscard]] bool jumps_between(double from, double to) const;
  /// If the node moves, but never during `run`: when it does, on the file's clock.
  [[nodiscard]] std::optional<TimeSpan> span_if_outside(TimeSpan run) const;
};

}  // namespace shoal::core
