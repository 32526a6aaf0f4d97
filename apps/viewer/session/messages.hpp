#pragma once

#include <exception>
#include <functional>
#include <string>

namespace shoal::core::live {

struct Message {
  std::string text;
  bool is_error = false;
};

/// Callbacks that reach the UI thread. Both may be called from any thread.
struct Listener {
  std::function<void(Message)> tell;
  std::function<void()> wake;  ///< requests a redraw

  /// Runs `action`, and posts any exception as an error message. Returns whether it succeeded.
  bool attempt(const std::function<void()>& action) const {
    try {
      action();
      return true;
    } catch (const std::exception& error) {
      tell({error.what(), true});
      return false;
    }
  }
};

}  // namespace shoal::core::live
