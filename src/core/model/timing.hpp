#pragma once

#include <cstdint>

namespace shoal::core {

/// A double counts this many steps exactly.
inline constexpr double kMostSteps = 1e15;

/// Where a frame falls among the steps.
struct FrameMoment {
  std::int64_t step = 0;  ///< the first step that is not before it
  double lag = 0;         ///< how far before that step it is, from 0 up to but not including 1
};

/// Seconds, steps and frames, all counted from the end of the warm-up.
struct Timing {
  double step = 1;
  double duration = 0;
  double warmup = 0;
  double fps = 1;
  double speed = 1;

  /// Rounds up to whole steps, forgiving rounding: 0.3 s at a step of 0.1 is three.
  [[nodiscard]] std::int64_t steps_in(double seconds) const;
  /// The step at which the warm-up starts.
  [[nodiscard]] std::int64_t first_step() const { return -steps_in(warmup); }
  [[nodiscard]] double time_of_step(std::int64_t n) const { return static_cast<double>(n) * step; }
  /// Dividing first gives every frame rate the same time for a frame that they share.
  [[nodiscard]] double time_of_frame(std::int64_t frame) const {
    return static_cast<double>(frame) / fps * speed;
  }
  /// For a number of steps that need not be whole.
  [[nodiscard]] static FrameMoment moment_at(double steps);
  [[nodiscard]] FrameMoment moment_of_frame(std::int64_t frame) const {
    return moment_at(time_of_frame(frame) / step);
  }
  /// The last frame that is not after step `n`.
  [[nodiscard]] std::int64_t last_frame_by(std::int64_t n) const;
  /// The first frame that is not before step `n`.
  [[nodiscard]] std::int64_t first_frame_from(std::int64_t n) const;
};

}  // namespace shoal::core
