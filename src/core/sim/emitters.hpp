#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/sim/stage.hpp"
#include "core/model/spawning/spawn.hpp"

namespace shoal::core {

/// Loads the mesh of each of these tables that spawns on one.
Scatters load_scatters(const std::vector<Table>& tables, const SpawnKeys& keys,
                       const std::filesystem::path& folder, Assets& assets);

/// Makes the agents that a scene's emitters owe, step by step. It serves one model.
class Emitters {
 public:
  Emitters(const Scene& scene, Assets& assets);

  /// Has each set out from where one of its name was before an edit.
  void go_on_from(const Emitters& earlier);

  /// What it works with in one step.
  struct Step {
    const Scene& scene;
    const Model& model;
    const Stage& stage;  ///< already taken through the step
    const Workers& workers;
    double from;
    double to;
    double share;  ///< of its way that an emitter goes, if an edit has moved it
  };

  /// How many agents they owe for a step.
  [[nodiscard]] static double owed(const Step& step);
  /// Those of them that have room, with ids from `first_id` on. They have only ids, species,
  /// positions and velocities.
  State emit(const Step& step, std::uint64_t first_id);

  /// Of agents that had no room so far.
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
