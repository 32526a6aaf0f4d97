#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/base/packing.hpp"
#include "core/base/parallel.hpp"
#include "core/sim/director.hpp"
#include "core/sim/emitters.hpp"
#include "core/sim/roster.hpp"
#include "core/model/state/backend.hpp"
#include "core/model/state/frame.hpp"
#include "core/scene/scene.hpp"
#include "shoal/options.hpp"
#include "core/sim/host.hpp"

namespace shoal::core {

/// A running scene: its compiled model, a back end, and the obstacles and emitters that drive it.
class Simulation {
 public:
  /// Compiles the scene and loads its files. There are no agents until `start` is called. When
  /// resuming, `chunks` are the checkpoint's.
  Simulation(Scene scene, const Options& options, const Host& host, const Notes& notes = {});

  /// Refuses an agent count that would not fit in memory with `extra_bytes` more per agent, before
  /// anything large is allocated. `where` is the location for the error message.
  void require_room(std::size_t agents, std::size_t extra_bytes, std::string_view where) const;

  /// Loads the agents of `world.agents`, or else spawns them, at the start of the warm-up.
  void start(std::size_t extra_bytes = 0);
  /// Starts from an existing state, whose species indices must match the model's.
  void start(State state);
  /// Replaces the agents with a state that has the same ids.
  void replace(State state);
  /// Refuses agents that are outside the walls, or inside a solid at its current pose.
  void require_free_places(const State& state, std::string_view where) const;

  /// Takes one step. If an agent diverges, throws `Error` and leaves the state unchanged. An
  /// obstacle or emitter moved by an edit covers `edit_fraction` of its remaining distance.
  void step(double share = 1);
  /// Takes many steps, which the GPU runs without synchronizing after each.
  void run(std::int64_t steps);
  /// Takes one batch of at most `maximum` steps, and returns how many it took.
  std::int64_t run_some(std::int64_t most) { return take_steps(most, 1); }

  /// Applies an edited scene to the running simulation. If it is refused, nothing changes.
  void edit(Scene scene);
  /// Like `edit`, but species may be added or removed, and each gains or loses as many agents as
  /// its count changed by.
  void recast(Scene scene);
  /// Completes all moves from edits at once, as resuming from a checkpoint would.
  void cut();
  /// A cheaper `edit` for a scene that differs only in its obstacles. Agents are untouched.
  void edit_set(Scene scene);
  /// Like `edit_obstacles`, where the scene's last obstacle uses these in-memory triangles.
  void add_mesh(Scene scene, TriangleSoup soup);

  /// These two edit the scene in place, and are cheap enough for every frame.
  void move_target(std::string_view name, const Point& position);
  void move_obstacle(std::string_view name, const Point& position,
                     const std::optional<Quaternion>& rotation);

  /// These return the first new id. `spawned` needs only species, positions and velocities.
  std::uint32_t spawn(SpeciesId species, std::size_t count, std::optional<Point> center);
  std::uint32_t spawn(State born);
  void remove(std::span<const std::uint32_t> ids) { roster().remove(ids); }

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const std::shared_ptr<const Model>& shared_model() const { return model_; }
  [[nodiscard]] const Stage& stage() const { return stage_; }
  /// The input of the last step.
  [[nodiscard]] const Cue& cue() const { return director_.last_cue(); }
  /// What a checkpoint needs besides the scene and the state: the in-memory meshes.
  [[nodiscard]] Notes notes() const;
  /// Likely mistakes in the scene.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// Problems that arose during the steps so far.
  [[nodiscard]] std::vector<std::string> mishaps() const { return emitters_.warnings(scene_); }
  /// Reads the agents back from the GPU if they are there. `state_info` and `snapshot` do not.
  [[nodiscard]] const State& state() const;
  [[nodiscard]] Tally tally() const;
  /// Null unless the agents are on the GPU.
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const;
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const Backend& backend() const { return *backend_; }
  [[nodiscard]] const Workers& workers() const { return workers_; }
  [[nodiscard]] double time() const { return model_->timing.time_of_step(backend_->tally().step); }
  [[nodiscard]] std::uint64_t hash() const { return state_hash(state(), workers_); }

 private:
  Roster& roster();
  void settle() const;
  std::int64_t take_steps(std::int64_t most, double share);
  std::optional<std::uint32_t> queue_step(double share);
  [[noreturn]] void report_divergence(std::uint32_t id);
  /// Refuses to add `count` agents if that would exceed a limit or the available memory.
  void admit(double count, std::size_t alive, std::uint64_t next_id, std::string_view where);
  State emit(double share);
  void enrol(State born);
  /// `spawn_counts` is how many agents to add, by species.
  void go_on(Scene scene, std::shared_ptr<const Model> model, State next,
             std::span<const std::int64_t> lacks = {});
  void restage(Scene scene, GivenMeshes given);

  Scene scene_;
  Options options_;
  std::shared_ptr<const Model> model_;
  Workers workers_;
  std::unique_ptr<Backend> backend_;
  const AssetLoader& loader_;
  Assets assets_{loader_, workers_};
  GivenMeshes given_meshes_;
  Stage stage_;
  Scatters scatters_;  ///< by [[species]]
  Emitters emitters_;
  Director director_;
  std::size_t room_ = 0;  ///< how many agents are known to fit in memory
  /// Created by a spawn or a removal. Reading the state flushes it.
  std::unique_ptr<Roster> roster_;
};

/// Adapts a state from the model that produced it to another. Species are matched by name, and the
/// time is preserved if the step length differs. Refuses an incompatible model, citing `where`.
void carry_over(State& state, const Model& from, const Model& to, std::string_view where);

}  // namespace shoal::core
