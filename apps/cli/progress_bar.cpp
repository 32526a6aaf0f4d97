#include "cli/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

#include "core/base/text.hpp"

namespace shoal::cli {
namespace {

std::string format_duration(double seconds) {
  const auto whole = static_cast<std::int64_t>(std::ceil(std::min(seconds, 1e15)));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace

ProgressBar::ProgressBar(const char* unit)
    : unit_(unit), on_terminal_(isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(std::int64_t done, std::int64_t total) {
  if (!on_terminal_) return;
  const Clock::time_point now = Clock::now();
  if (done == 0) shown_at_ = now;
  const double elapsed = std::chrono::duration<double>(now - shown_at_).count();
  if (elapsed < 0.1 || done == shown_done_) return;

  // Steps slow down as a swarm clumps, so the estimate follows the last few seconds.
  const double latest_step_seconds = elapsed / static_cast<double>(done - shown_done_);
  seconds_per_step_ =
      visible_ ? std::lerp(latest_step_seconds, seconds_per_step_, std::exp(-elapsed / 3))
               : latest_step_seconds;
  shown_at_ = now;
  shown_done_ = done;
  visible_ = true;

  constexpr int kWidth = 24;
  const double fraction = static_cast<double>(done) / static_cast<double>(total);
  const std::string line =
      fmt::format("\r[{:<{}}] {:3.0f}%  {} {} of {}  {} left\x1b[K",
                  std::string(static_cast<std::size_t>(fraction * kWidth), '#'), kWidth,
                  std::floor(100 * fraction), unit_, format_count(done), format_count(total),
                  format_duration(seconds_per_step_ * static_cast<double>(total - done)));
  static_cast<void>(std::fputs(line.c_str(), stderr));  // the terminal may be gone
}

void ProgressBar::clear() noexcept {
  if (visible_) static_cast<void>(std::fputs("\r\x1b[K", stderr));
  visible_ = false;
}

}  // namespace shoal::cli
