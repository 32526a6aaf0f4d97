#pragma once

#include "visual/baking/rig.hpp"

namespace shoal::io {

/// Decodes a rig's textures to squares of one power-of-two size, with an alpha cutoff of 0.5.
/// Throws InputError, naming the texture, if one is damaged.
std::vector<Image> decode_textures(const visual::Rig& rig);

}  // namespace shoal::io
