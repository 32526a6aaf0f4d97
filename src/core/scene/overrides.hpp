#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/scene/scene.hpp"

namespace shoal::core {

/// Changes to a scene, as given on the command line.
struct Overrides {
  std::vector<std::string> assignments;  ///< PATH=VALUE
  std::optional<std::string> seed;
  std::filesystem::path from;
  std::optional<std::int64_t> agents;
};

/// Applies them in the order above, so that `agents` scales what the others leave.
void apply(const Overrides& overrides, Scene& scene);

/// A checkpoint needs no table to start from, and its take is to end at the time `end`.
Scene scene_for_checkpoint(Scene scene, double end);

}  // namespace shoal::core
