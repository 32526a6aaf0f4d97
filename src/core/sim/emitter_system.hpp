#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/model/spawning/free_space.hpp"
#include "core/model/spawning/spawn.hpp"
#include "core/sim/births.hpp"
#include "core/sim/obstacle_animator.hpp"

namespace shoal::core {

/// Loads a sampler for each table that spawns on a mesh.
SurfaceSamplers load_surface_samplers(const std::vector<Table>& tables, const SpawnKeys& keys,
                                      const std::filesystem::path& folder, AssetCache& assets);

/// Spawns the agents that a scene's emitters produce in each step. An instance serves one model.
class EmitterSystem {
 public:
  EmitterSystem(const Scene& scene, AssetCache& assets);

  /// Carries each emitter's state over from the one with the same name before an edit.
  void continue_from(const EmitterSystem& previous);
  /// The same state, for a checkpoint. See checkpoint.cpp.
  void save(Chunks& chunks) const;
  void restore(const Chunks& chunks);

  /// The inputs of one step.
  struct StepContext {
    const Scene& scene;
    const Model& model;
    const ObstacleAnimator& animator;  ///< already advanced through the step
    const ThreadPool& workers;
    double from;
    double to;
    EditMotion edits;
  };

  /// The number of agents that all emitters are due to emit in a step.
  [[nodiscard]] static double agents_due(const StepContext& step);
  /// Spawns those of the due agents that have room, with ids from `first_id` on. The result has
  /// only ids, species, positions and velocities, as they are at birth. `births` gets the same
  /// agents in the same order, and `notes` gets `FreeSpace::room_notes`.
  State emit(const StepContext& step, std::uint64_t first_id, std::vector<Birth>& births,
             std::set<std::string>& notes);

  /// By emitter, a report of the agents that had no room so far.
  [[nodiscard]] std::map<std::string, std::string> warnings(const Scene& scene) const;

 private:
  struct EmitterState {
    std::string name;
    std::optional<Vec3d> position;  ///< at the end of the last step
    std::uint64_t blocked = 0;
    FreeSides sides;
  };

  /// One emitter's path and births within a step.
  struct Emission;

  Emission plan(const StepContext& step, const Emitter& emitter);
  void choose_sides(const StepContext& step, const Emitter& emitter, std::set<std::string>& notes);
  /// Emits the agents with these numbers, which count from the step's first.
  void emit(const StepContext& step, const Emission& emission, IndexRange range, State& born,
            std::vector<Birth>& births);

  SurfaceSamplers mesh_samplers_;
  std::vector<EmitterState> states_;  ///< by table
};

}  // namespace shoal::core
