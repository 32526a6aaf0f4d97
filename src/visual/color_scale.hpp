#pragma once

#include "core/model/compile/look_config.hpp"
#include "core/model/state/frame.hpp"
#include "layers.hpp"

/// The colors of `look.color_by`.
namespace shoal::visual {

/// The values at the two ends of the scale.
Range color_range(const Frame& frame, const Model& model, const LookConfig& look);

/// The linear color of agent `i`, in a look that does not color by species.
Vec3d scaled_color(const Frame& frame, std::size_t i, const LookConfig& look, Range range,
                   int dimensions);

}  // namespace shoal::visual
