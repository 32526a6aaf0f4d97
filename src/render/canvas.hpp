#pragma once

#include "render/studio.hpp"

namespace shoal::core::render {

/// The color and depth attachments of a frame: a base layer and, optionally, a supersampled layer
/// for the agents.
class Canvas {
 public:
  /// Throws InputError if the size exceeds the device's limit or the free memory.
  Canvas(const Studio& studio, ImageSize size);

  [[nodiscard]] gpu::Targets base() const;
  /// Exists only if `RenderContext::supersampling` is more than 1.
  [[nodiscard]] gpu::Targets fine() const { return {&fine_depth_, &fine_color_}; }

  /// Submits the recorded commands, reads the layers back and composites them on the CPU.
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
