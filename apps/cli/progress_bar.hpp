#pragma once

#include <chrono>
#include <cstdint>

#include "layers.hpp"

namespace shoal::cli {

/// A line on standard error with the fraction done and the time left. Shown only on a terminal.
class ProgressBar {
 public:
  /// `unit` names what is counted, such as "step".
  explicit ProgressBar(const char* unit);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { clear(); }

  /// Cheap enough to call at every step.
  void show(std::int64_t done, std::int64_t total);
  void clear() noexcept;

 private:
  using Clock = std::chrono::steady_clock;

  const char* unit_;
  bool on_terminal_;
  bool visible_ = false;
  Clock::time_point shown_at_;
  std::int64_t shown_done_ = 0;
  double seconds_per_step_ = 0;
};

}  // namespace shoal::cli
