#pragma once

#include "visual/baking/rig.hpp"
#include "visual/baking/surface.hpp"

namespace shoal::core {

/// The rig's textures as a figure holds them. Refuses one that is damaged, by its name.
std::vector<Image> decode_textures(const Rig& rig);

/// The color of a figure's surface, as light. Empty where it is cut away.
std::optional<Point> light_at(const Figure& figure, const Spot& spot);

}  // namespace shoal::core
