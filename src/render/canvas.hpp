#pragma once

#include "render/studio.hpp"

namespace shoal::core::render {

/// The images that a picture is drawn in.
class Canvas {
 public:
  /// Refuses a size that the device or the machine has no room for.
  Canvas(const Studio& studio, ImageSize size);

  [[nodiscard]] gpu::Targets base() const;
  /// For the agents, if the studio's fineness is more than 1.
  [[nodiscard]] gpu::Targets fine() const { return {&fine_depth_, &fine_color_}; }

  /// Submits the work, and makes a picture of what it drew.
  void develop(gpu::Commands& commands, Image& picture) const;

 private:
  const Studio& studio_;
  gpu::Image resolved_;
  gpu::Image color_;
  gpu::Image depth_;
  gpu::Image fine_color_;
  gpu::Image fine_depth_;
};

}  // namespace shoal::core::render
