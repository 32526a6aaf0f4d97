#pragma once

#include "visual/baking/rig.hpp"

namespace shoal::core {

/// Decodes a rig's textures to squares of one power-of-two size, with an alpha cutoff of 0.5.
/// Throws InputError, naming the texture, if one is damaged.
std::vector<Image> decode_textures(const Rig& rig);

}  // namespace shoal::core
