#pragma once

#include "gpu/backend/sorter.hpp"
#include "core/model/state/frame.hpp"
#include "render/passes/figure_painter.hpp"

namespace shoal::core::render {

/// The widths in pixels above which a dot is shaded as a sphere, and is drawn as a quad.
struct DotWidths {
  float ball;
  float quad;
};

/// The index, in draw order, of the first dot that exceeds each of the `DotThresholds`.
struct FirstDots {
  std::size_t ball = SIZE_MAX;
  std::size_t quad = SIZE_MAX;
};

/// Interpolates and sorts a device-resident frame into batches, without reading the agents back.
class Dresser {
 public:
  explicit Dresser(const Studio& studio) : studio_(studio), dispatcher_(studio.device) {}

  /// The batches must not be in use by recorded commands.
  FirstDots dress(const HeldAgents& held, const View& view, DotWidths widths,
                  std::vector<Batch>& batches);

 private:
  const Studio& studio_;
  vulkan::Dispatcher dispatcher_;
  vulkan::Sorter sorter_{dispatcher_};
  gpu::Buffer firsts_;
};

}  // namespace shoal::core::render
