#pragma once

#include <exception>
#include <functional>
#include <string>

namespace shoal::core::live {

struct Message {
  std::string text;
  bool is_error = false;
};

/// How a thread reaches the window. Both may be called from any thread.
struct Listener {
  std::function<void(Message)> tell;
  std::function<void()> wake;  ///< there is something new to show

  /// Tells of anything that `action` throws. Returns whether it threw nothing.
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
