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

/// Applies the fields in the order above, so that `agents` scales the result of the others.
void apply(const Overrides& overrides, Scene& scene);

}  // namespace shoal::core
