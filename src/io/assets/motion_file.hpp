#pragma once

#include <filesystem>
#include <string>

#include "core/model/node_motion.hpp"

namespace shoal::core {

struct MotionSource {
  std::filesystem::path file;
  std::string node;
  std::string clip;  ///< if empty, each node takes the first clip that moves it
};

/// Reads a node's motion from glTF. Assimp is not used, as it plays every curve as a straight line.
NodeMotion read_motion_file(const MotionSource& source);

}  // namespace shoal::core
