#pragma once

#include <deque>

#include "viewer/ui/ui_state.hpp"

namespace shoal::viewer {

/// Plots each measurement over time. The run is measured from when they are first shown.
class Plots {
 public:
  explicit Plots(UiState& ui) : ui_(ui) {}

  /// Call in every frame, shown or not.
  void update();
  void draw();

 private:
  UiState& ui_;
  std::deque<std::shared_ptr<const MeasurementRow>> rows_;
  std::string scene_;  ///< the name of the one that is being measured
};

}  // namespace shoal::viewer
