#pragma once

#include "core/base/serialization.hpp"
#include "core/model/state/state.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// A simulation between two steps, as `Simulation::restore` takes it.
struct Checkpoint {
  Scene scene;
  State state;
  /// In-memory meshes, the clock, moves under way, and whatever the front end added: resume data
  /// for its outputs, and hashes of the input files. New state needs only a new name here.
  Chunks chunks;
};

/// The same as `Simulation::save` gives it, with no copy of the agents.
struct CheckpointView {
  Scene scene;
  const State& state;
  Chunks chunks;
};

/// The scene as a checkpoint stores it: with no initial-state file, and with `end` as its duration.
Scene scene_for_checkpoint(Scene scene, double end);

/// The duration that the scene had before that. The renderer is sized for it.
std::optional<double> original_duration(const Checkpoint& checkpoint);

}  // namespace shoal::core
