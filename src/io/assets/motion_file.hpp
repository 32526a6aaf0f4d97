#pragma once

#include "core/model/asset_loader.hpp"
#include "layers.hpp"

namespace shoal::io {

/// Reads a node's motion from glTF. Throws InputError for a damaged file or an unknown name.
NodeMotion read_motion_file(const MotionSource& source);

}  // namespace shoal::io
