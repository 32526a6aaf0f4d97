#include "cli/interrupts.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>

#include "cli/commands.hpp"

namespace shoal::cli {
namespace {

/// In milliseconds on the monotonic clock, or 0.
std::atomic<std::int64_t> first_interrupt_ms = 0;

/// Shells and wrappers often forward one interrupt twice, so a repeat within a second is ignored.
void on_interrupt(int /*signal*/) {
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const std::int64_t now = clock.tv_sec * 1000 + clock.tv_nsec / 1'000'000;
  std::int64_t first = 0;
  if (!first_interrupt_ms.compare_exchange_strong(first, now) && now - first >= 1000)
    _exit(kInterrupted);
}

}  // namespace

void install_interrupt_handlers() {
  struct sigaction action {};
  sigaction(SIGHUP, nullptr, &action);
  const bool under_nohup = action.sa_handler == SIG_IGN;
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  if (!under_nohup) sigaction(SIGHUP, &action, nullptr);
}

bool stop_requested() { return first_interrupt_ms != 0; }

}  // namespace shoal::cli
