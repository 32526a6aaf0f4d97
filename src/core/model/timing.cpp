#include "core/model/timing.hpp"

#include <algorithm>
#include <cmath>

namespace shoal::core {
namespace {

/// The nearest integer if `x` differs from it only by rounding error, else `x`.
double snap_to_integer(double x) {
  const double whole = std::floor(x + 0.5);
  return std::abs(x - whole) <= 1e-9 + 1e-14 * std::abs(x) ? whole : x;
}

std::int64_t to_count(double whole) {
  return static_cast<std::int64_t>(std::clamp(whole, -0x1p62, 0x1p62));
}

}  // namespace

std::int64_t Timing::steps_in(double seconds) const {
  return to_count(std::ceil(snap_to_integer(seconds / step)));
}

FramePosition Timing::locate(double steps) {
  steps = snap_to_integer(steps);
  return {to_count(std::ceil(steps)), std::ceil(steps) - steps};
}

std::pair<std::int64_t, std::int64_t> Timing::multiples_between(double from, double to,
                                                                double interval) {
  return {locate(from / interval).step, -locate(-to / interval).step};
}

std::int64_t Timing::last_frame_by(std::int64_t n) const {
  const std::int64_t nearest = to_count(std::floor(time_of_step(n) / speed * fps + 0.5));
  return locate_frame(nearest).step > n ? nearest - 1 : nearest;
}

std::int64_t Timing::first_frame_from(std::int64_t n) const {
  if (n <= 0) return 0;
  const std::int64_t last = last_frame_by(n);
  const FramePosition position = locate_frame(last);
  return position.step == n && position.lag == 0 ? last : last + 1;
}

}  // namespace shoal::core
