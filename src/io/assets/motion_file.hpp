#pragma once

#include "core/model/asset_loader.hpp"
#include "layers.hpp"

namespace shoal::io {

/// Reads a node's motion from glTF. Assimp is not used because it interpolates all channels
/// linearly.
NodeMotion read_motion_file(const MotionSource& source);

}  // namespace shoal::io
