#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/sim/stage.hpp"
#include "core/model/spawning/spawn.hpp"

namespace shoal::core {

/// Loads a sampler for each table that spawns on a mesh.
Scatters load_scatters(const std::vector<Table>& tables, const SpawnKeys& keys,
                       const std::filesystem::path& folder, Assets& assets);

/// Spawns the agents that a scene's emitters produce in each step. An instance serves one model.
class Emitters {
 public:
  Emitters(const Scene& scene, Assets& assets);

  /// Carries each emitter's state over from the one with the same name before an edit.
  void go_on_from(const Emitters& earlier);

  /// The inputs of one step.
  struct Step {
    const Scene& scene;
    const Model& model;
    const Stage& stage;  ///< already advanced through the step
    const Workers& workers;
    double from;
    double to;
    double share;  ///< of the remaining distance, for an emitter that an edit moved
  };

  /// The number of agents that all emitters are due to emit in a step.
  [[nodiscard]] static double owed(const Step& step);
  /// Spawns those of the due agents that have room, with ids from `first_id` on. The result has
  /// only ids, species, positions and velocities.
  State emit(const Step& step, std::uint64_t first_id);

  /// Reports the agents that had no room so far.
  [[nodiscard]] std::vector<std::string> warnings(const Scene& scene) const;

 private:
  struct Spout {
    std::string name;
    std::optional<Point> place;  ///< at the end of the last step
    std::uint64_t unborn = 0;
  };

  void emit(const Step& step, const Emitter& emitter, State& born);

  Scatters scatters_;
  std::vector<Spout> spouts_;  ///< by table
};

}  // namespace shoal::core
