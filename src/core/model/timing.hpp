#pragma once

#include <cstdint>
#include <utility>

namespace shoal::core {

/// A double counts this many steps exactly.
inline constexpr double kMaxSteps = 1e15;

/// Where a frame falls between simulation steps.
struct FramePosition {
  std::int64_t step = 0;  ///< the first step at or after the frame
  double lag = 0;         ///< how far before that step, in steps: [0, 1)
};

/// Converts between seconds, steps and frames, all counted from the end of the warm-up.
struct Timing {
  double step = 1;
  double duration = 0;
  double warmup = 0;
  double fps = 1;
  double speed = 1;

  /// Rounds up to whole steps, ignoring rounding error: 0.3 s at a step of 0.1 s is 3.
  [[nodiscard]] std::int64_t steps_in(double seconds) const;
  /// The step at which the warm-up starts.
  [[nodiscard]] std::int64_t first_step() const { return -steps_in(warmup); }
  [[nodiscard]] double time_of_step(std::int64_t n) const { return static_cast<double>(n) * step; }
  /// Dividing first gives bit-identical times to frames that coincide at different frame rates.
  [[nodiscard]] double time_of_frame(std::int64_t frame) const {
    return static_cast<double>(frame) / fps * speed;
  }
  /// `steps` may be fractional.
  [[nodiscard]] static FramePosition locate(double steps);
  [[nodiscard]] FramePosition locate_frame(std::int64_t frame) const {
    return locate(time_of_frame(frame) / step);
  }
  /// The last whole step at or before a frame.
  [[nodiscard]] std::int64_t step_of_frame(std::int64_t frame) const {
    const FramePosition position = locate_frame(frame);
    return position.step - (position.lag > 0 ? 1 : 0);
  }
  /// The first and the last n for which n·interval lies between `from` and `to`.
  [[nodiscard]] static std::pair<std::int64_t, std::int64_t> multiples_between(double from,
                                                                               double to,
                                                                               double interval);
  /// The last frame at or before step `n`.
  [[nodiscard]] std::int64_t last_frame_by(std::int64_t n) const;
  /// The first frame at or after step `n`.
  [[nodiscard]] std::int64_t first_frame_from(std::int64_t n) const;
};

}  // namespace shoal::core
