#pragma once

#include "visual/baking/rig.hpp"

namespace shoal::core {

/// The rig's textures as a figure holds them. Refuses one that is damaged, by its name.
std::vector<Image> decode_textures(const Rig& rig);

}  // namespace shoal::core
