#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/model/state/frame.hpp"
#include "render/render_context.hpp"

namespace shoal::render {

/// Counting-sorts the agents back to front for blending. A 2D world has no depth, so there they are
/// shuffled by id, and no species is always on top.
class DrawOrder {
 public:
  /// Returns indices into the frame, valid until the next call. Omits agents that are drawn as an
  /// isosurface.
  std::span<const std::uint32_t> sort(const Frame& frame, const ViewUniforms& view,
                                      const RenderContext& context);

 private:
  std::vector<std::uint16_t> keys_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> order_;
};

}  // namespace shoal::render
