#pragma once

#include "render/render_context.hpp"

namespace shoal::render {

/// The color and depth attachments of a frame: a base layer and, optionally, a supersampled layer
/// for the agents.
class RenderTargets {
 public:
  /// Throws InputError if the size exceeds the device's limit or the free memory.
  RenderTargets(const RenderContext& context, ImageSize size);

  [[nodiscard]] gpu::Attachments base_layer() const;
  /// Exists only if `RenderContext::supersampling` is more than 1.
  [[nodiscard]] gpu::Attachments supersampled_layer() const {
    return {&supersampled_depth_, &supersampled_color_};
  }

  /// Submits the recorded commands, reads the layers back and composites them on the CPU.
  void resolve(gpu::CommandList& commands, Image& picture) const;

 private:
  const RenderContext& context_;
  gpu::Image resolved_;
  gpu::Image color_;
  gpu::Image depth_;
  gpu::Image supersampled_color_;
  gpu::Image supersampled_depth_;
};

}  // namespace shoal::render
