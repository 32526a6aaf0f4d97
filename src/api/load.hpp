#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/sim/simulation.hpp"
#include "core/scene/scene.hpp"
#include "core/scene/builtin.hpp"

namespace shoal::core {

/// Refuses an unknown name.
const BuiltinScene& builtin_scene(const std::string& name);

/// Loads the file of this name or, if there is none, the built-in scene.
Scene load_scene(const std::string& name);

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

/// Starts a simulation from its scene's table of agents, if it has one, and else spawns them.
/// `extra_bytes` is what the caller will need for each agent.
void populate(Simulation& simulation, std::size_t extra_bytes = 0);

}  // namespace shoal::core
