#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/model/state/frame.hpp"
#include "render/studio.hpp"

namespace shoal::core::render {

/// Puts agents in the order in which their dots are blended: from far to near. A flat world has no
/// depth, so there they are shuffled by id, and no species lies on top of another.
class DrawOrder {
 public:
  /// Returns places in the frame, which hold until the next call. Meshed agents are left out.
  std::span<const std::uint32_t> of(const Frame& frame, const View& view, const Studio& studio);

 private:
  std::vector<std::uint16_t> ranks_;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> order_;
};

}  // namespace shoal::core::render
