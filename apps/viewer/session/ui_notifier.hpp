#pragma once

#include <exception>
#include <functional>
#include <string>

#include "layers.hpp"

namespace shoal::viewer {

struct Message {
  std::string text;
  bool is_error = false;
};

/// Callbacks that reach the UI thread. Both may be called from any thread.
struct UiNotifier {
  std::function<void(Message)> post;
  std::function<void()> wake;  ///< requests a redraw

  /// Runs `action`, and posts any exception as an error message. Returns whether it succeeded.
  bool try_or_report(const std::function<void()>& action) const {
    try {
      action();
      return true;
    } catch (const std::exception& error) {
      post({error.what(), true});
      return false;
    }
  }
};

}  // namespace shoal::viewer
