#pragma once

#include "core/model/asset_loader.hpp"

namespace shoal::core {

/// Reads a node's motion from glTF. Assimp is not used, as it plays every curve as a straight line.
NodeMotion read_motion_file(const MotionSource& source);

}  // namespace shoal::core
