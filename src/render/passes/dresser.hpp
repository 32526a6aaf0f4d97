#pragma once

#include "gpu/backend/sorter.hpp"
#include "core/model/state/frame.hpp"
#include "render/passes/figure_painter.hpp"

namespace shoal::core::render {

/// The widths in pixels past which a dot is drawn as a ball, and as a quad.
struct DotWidths {
  float ball;
  float quad;
};

/// The first agents, in the order of drawing, whose dots are past each of those widths.
struct FirstDots {
  std::size_t ball = SIZE_MAX;
  std::size_t quad = SIZE_MAX;
};

/// Fills batches with agents that the device holds, so that they never leave it.
class Dresser {
 public:
  explicit Dresser(const Studio& studio) : studio_(studio), dispatcher_(studio.device) {}

  /// No recorded work may be using the batches.
  FirstDots dress(const HeldAgents& held, const View& view, DotWidths widths,
                  std::vector<Batch>& batches);

 private:
  const Studio& studio_;
  vulkan::Dispatcher dispatcher_;
  vulkan::Sorter sorter_{dispatcher_};
  gpu::Buffer firsts_;
};

}  // namespace shoal::core::render
