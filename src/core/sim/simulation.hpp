#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "core/base/thread_pool.hpp"
#include "core/model/step/backend.hpp"
#include "core/sim/behavior_scheduler.hpp"
#include "core/sim/checkpoint.hpp"
#include "core/sim/ejection.hpp"
#include "core/sim/emitter_system.hpp"
#include "core/sim/frame_clock.hpp"
#include "core/sim/host.hpp"
#include "core/sim/pending_changes.hpp"
#include "core/sim/sites/site_planner.hpp"
#include "shoal/options.hpp"

namespace shoal::core {

/// A running scene: its compiled model, a back end, and the obstacles and emitters that drive it.
class Simulation {
 public:
  /// Compiles the scene and loads its files. There are no agents until `start` or `restore` is
  /// called. `chunks` are those of a checkpoint, whose in-memory meshes the scene may use.
  Simulation(Scene scene, const Options& options, const Host& host, const Chunks& chunks = {});

  /// Refuses an agent count that would not fit in memory with `extra_bytes` more per agent, before
  /// anything large is allocated. `where` is the location for the error message.
  void require_capacity(std::size_t agents, std::size_t extra_bytes, std::string_view where) const;

  /// Loads the agents of `world.agents`, or else spawns them, at the start of the warm-up.
  void start(std::size_t extra_bytes = 0);
  /// Starts from an existing state, whose species indices must match the model's.
  void start(State state);
  /// Starts from a checkpoint, whose scene may differ from this one. Moves the agents out of it.
  void restore(Checkpoint& checkpoint, std::size_t extra_bytes, std::string_view where);
  /// All that `restore` needs. A run that resumes from it ends at `end_time` by default.
  [[nodiscard]] CheckpointView save(double end_time) const;
  /// Replaces the agents with a state that has the same ids.
  void replace_state(State state);
  /// Refuses agents that are outside the walls, or inside a solid at its current pose.
  void require_free_positions(const State& state, std::string_view where) const;

  /// The scene, the agents and all that is under way, as bytes. It writes them if they fit, and
  /// returns their number. See rollback.cpp.
  std::size_t write_snapshot(std::span<std::byte> out) const;
  /// Restores a snapshot of any simulation. If it is refused, nothing changes.
  void roll_back(std::span<const std::byte> snapshot);
  /// What the constructor needs to build this scene again.
  [[nodiscard]] Chunks in_memory_chunks() const;

  /// Accelerations from the host, for a number of steps.
  struct HeldForces {
    std::shared_ptr<const ExternalForces> forces;
    std::int64_t steps = 0;
  };
  void set_forces(HeldForces forces) { forces_ = std::move(forces); }
  /// Takes one step. If an agent diverges, throws `Error` and leaves the state unchanged.
  void step(EditMotion edits = {});
  /// Takes many steps, which the GPU runs without synchronizing after each.
  void run(std::int64_t steps);
  /// Takes one batch of at most `maximum` steps, and returns how many it took.
  std::int64_t run_batch(std::int64_t maximum) { return step_batch(maximum, {}); }

  /// What an edit does about the species' counts.
  enum class Counts {
    kFixed,        ///< refuses to change them
    kFollowScene,  ///< adds and removes agents and species to match
  };
  /// Applies an edited scene to the running simulation. If it is refused, nothing changes.
  void edit(Scene scene, Counts counts = Counts::kFixed);
  /// Completes all moves from edits at once, without sweeping.
  void teleport();
  /// Cheaper forms of `edit`, which do not touch the other obstacles. `soup` is the mesh of an
  /// obstacle that names no file.
  void add_obstacle(Table obstacle, std::optional<TriangleSoup> soup = {});
  void remove_obstacle(std::string_view name);

  /// These edit the scene in place, and are cheap enough for every frame. Like all positions
  /// here, theirs are relative to the world's origin.
  void move_target(std::string_view name, const Vec3d& position);
  void move_obstacle(std::string_view name, const Vec3d& position,
                     const std::optional<Quaternion>& rotation);
  void teleport_obstacle(std::string_view name, const Vec3d& position,
                         const std::optional<Quaternion>& rotation);

  /// These return the first new id. `spawned` needs only species, positions and velocities.
  std::uint32_t spawn(SpeciesId species, std::size_t count, std::optional<Vec3d> center);
  std::uint32_t spawn(State spawned);
  void remove(std::span<const std::uint32_t> ids) { pending_changes().remove(ids); }

  /// It has all the events so far.
  [[nodiscard]] EventLog& event_log() {
    flush_changes();
    return events_;
  }
  /// By species, whether it has this name, or is a kind of the one that has. Empty names them all.
  [[nodiscard]] std::vector<bool> species_named(std::string_view name,
                                                std::string_view where) const;

  /// It changes with each edit, except a move of an obstacle or a target.
  [[nodiscard]] std::uint64_t scene_revision() const { return scene_revision_; }
  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const std::shared_ptr<const Model>& shared_model() const { return model_; }
  [[nodiscard]] const ObstacleAnimator& animator() const { return animator_; }
  /// What the laws of the next step need from files and formations. It refers to this.
  [[nodiscard]] AssetFinder asset_finder() const;
  /// The input of the last step.
  [[nodiscard]] const StepInput& last_input() const { return scheduler_.last_input(); }
  /// The agents that emitters made in the last step, in id order.
  [[nodiscard]] const std::vector<Birth>& last_births() const { return last_births_; }
  [[nodiscard]] FrameClock& clock() { return clock_; }
  [[nodiscard]] const FrameClock& clock() const { return clock_; }
  /// Likely mistakes in the scene, and problems that arose during the steps so far.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// Those of them that no earlier call has returned. One with a running count is returned again
  /// only with `updates_counts`, as at the end of a run.
  std::vector<std::string> new_warnings(bool updates_counts = false);
  /// Tells the warnings that a run goes on until this time, which may be past the scene's duration.
  void plan_end(double time) {
    planned_end_ = time;
    scene_warnings_.reset();
  }
  /// Reads the agents back from the GPU if they are there. `state_info` and `snapshot` do not.
  [[nodiscard]] const State& state() const;
  [[nodiscard]] StateInfo state_info() const;
  /// Null unless the agents are on the GPU.
  [[nodiscard]] std::shared_ptr<const Snapshot> snapshot() const;
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] const Backend& backend() const { return *backend_; }
  [[nodiscard]] const ThreadPool& workers() const { return workers_; }
  [[nodiscard]] double time() const {
    return model_->timing.time_of_step(backend_->state_info().step);
  }
  [[nodiscard]] std::uint64_t hash() const { return state_hash(state(), workers_); }

 private:
  friend class FrameClock;

  /// These recompile the world around agents that are about to be loaded.
  void set_origin(const Vec3d& origin);
  void set_world_size(const Vec3d& size, const std::string& where);
  void recompile_world();

  [[nodiscard]] SiteContext site_context() const {
    return {scene_, *model_, animator_, mesh_samplers_, behavior_files_, workers_};
  }
  void refuse_hero(SpeciesId species) const;
  PendingChanges& pending_changes();
  void flush_changes() const;
  std::int64_t step_batch(std::int64_t maximum, EditMotion edits);
  std::optional<StepFailure> queue_step(EditMotion edits);
  std::optional<StepFailure> step_backend(StepInput& input, State& parents);
  void add_born(const State& born);
  void add_offspring(const State& parents);
  void apply(const std::vector<Ejection>& ejections);
  [[noreturn]] void report(const StepFailure& failure);
  /// Refuses to add `count` agents if that would exceed a limit or the available memory.
  void require_growth(double count, std::size_t alive, std::uint64_t next_id,
                      std::string_view where);
  State emit(const StepInput& input, EditMotion edits, std::vector<Birth>& births);
  void queue_spawn(State spawned);
  SurfaceSamplers load_species_samplers(const Scene& scene);
  [[nodiscard]] InMemoryMesh build_mesh(TriangleSoup soup, const Table& obstacle) const;
  /// Those that equal one of `known` are not built again.
  [[nodiscard]] InMemoryMeshes restore_meshes(const Scene& scene, const Chunks& chunks,
                                              const InMemoryMeshes& known = {}) const;
  [[nodiscard]] Chunks save_chunks() const;
  static std::vector<Birth> restore_births(const Chunks& chunks);
  static HeldForces restore_forces(const Chunks& chunks);
  [[nodiscard]] const std::vector<std::string>& scene_warnings() const;
  [[nodiscard]] TimeSpan planned_run() const {
    return {-model_->timing.warmup, std::max(model_->timing.duration, planned_end_)};
  }

  Scene scene_;
  std::uint64_t scene_revision_ = 0;
  Options options_;
  std::shared_ptr<const Model> model_;
  ThreadPool workers_;
  std::unique_ptr<Backend> backend_;
  Host host_;
  AssetCache assets_{host_.assets, workers_};
  InMemoryMeshes in_memory_meshes_;
  ObstacleAnimator animator_;
  SurfaceSamplers mesh_samplers_;  ///< by [[species]]
  EmitterSystem emitters_;
  BehaviorFiles behavior_files_;
  SitePlanner sites_;
  BehaviorScheduler scheduler_;
  HeldForces forces_;
  mutable EventLog events_;  ///< reading the state flushes the pending changes into it
  std::vector<Birth> last_births_;
  std::set<std::string> room_notes_;
  /// Agents were placed or resized from outside, perhaps in a gap that is too narrow for them.
  bool may_be_wedged_ = false;
  std::optional<Vec3d> agents_origin_;  ///< from `set_origin`
  std::size_t checked_capacity_ = 0;    ///< how many agents are known to fit in memory
  /// Created by a spawn or a removal. Reading the state flushes it.
  std::unique_ptr<PendingChanges> pending_;
  FrameClock clock_{*this};
  mutable std::optional<std::vector<std::string>> scene_warnings_;  ///< cached until an edit
  std::vector<std::string> agent_file_warnings_;
  std::set<std::string> reported_warnings_;
  double planned_end_ = 0;
};

std::unique_ptr<Backend> make_backend(const Options& options, const Host& host,
                                      const ThreadPool& workers);

/// Adapts a state from the model that produced it to another. Species and attributes are matched by
/// name, and the time is preserved if the step length differs. Refuses an incompatible model,
/// citing `where`.
void migrate_state(State& state, const Model& from, const Model& to, std::string_view where);

}  // namespace shoal::core
