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

/// A scene in motion: its model, a back end, and the frames between its steps.
class Simulation {
 public:
  /// Compiles the scene and loads its files. It has no agents until one of the `start` functions is
  /// called. `notes` are those of a checkpoint that it is to go on from.
  Simulation(Scene scene, const Options& options, const Host& host, const Notes& notes = {});

  /// Refuses, before anything large is allocated, a number of agents that would not fit in memory
  /// with `extra_bytes` more for each. `where` is what the message blames.
  void require_room(std::size_t agents, std::size_t extra_bytes, std::string_view where) const;

  /// Loads the agents of `world.agents`, or else spawns them, at the start of the warm-up.
  void start(std::size_t extra_bytes = 0);
  /// Starts from these agents, whose species are the model's.
  void start(State state);
  /// Puts these in place of the agents, which have the same ids.
  void replace(State state);
  /// Refuses agents that are outside the walls, or within a solid as it now stands.
  void require_free_places(const State& state, std::string_view where) const;

  /// Throws `Error` if an agent diverges, and then leaves the state as it was. An obstacle or an
  /// emitter that was moved by an edit goes this `share` of the way that it has left.
  void step(double share = 1);
  /// The same for many steps, which a device takes without waiting for each.
  void run(std::int64_t steps);
  /// Takes as many of them as go in one wait, and returns how many that was.
  std::int64_t run_some(std::int64_t most) { return take_steps(most, 1); }

  /// Goes on from the present state under other rules. If they are refused, nothing changes.
  void edit(Scene scene);
  /// The same, but species may come and go, and each gains or loses as many agents as its count
  /// does.
  void recast(Scene scene);
  /// Puts all that edits have moved in its place at once, as resuming from here would.
  void cut();
  /// The same as `edit` for a scene that differs only in its obstacles. It does not touch the
  /// agents.
  void edit_set(Scene scene);
  /// The same again, where the scene's last obstacle is to have these triangles.
  void add_mesh(Scene scene, TriangleSoup soup);

  /// These two edit the scene, and cost next to nothing.
  void move_target(std::string_view name, const Point& position);
  void move_obstacle(std::string_view name, const Point& position,
                     const std::optional<Quaternion>& rotation);

  /// These return the first of the new agents' ids. `born` needs only species, positions and
  /// velocities.
  std::uint32_t spawn(SpeciesId species, std::size_t count, std::optional<Point> center);
  std::uint32_t spawn(State born);
  void remove(std::span<const std::uint32_t> ids) { roster().remove(ids); }

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const std::shared_ptr<const Model>& shared_model() const { return model_; }
  [[nodiscard]] const Stage& stage() const { return stage_; }
  /// What the last step was taken with.
  [[nodiscard]] const Cue& cue() const { return director_.last_cue(); }
  /// What a checkpoint must hold beside the scene and the state: the meshes that have no file.
  [[nodiscard]] Notes notes() const;
  /// Of likely slips in the scene.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// Of what has gone amiss in the steps so far.
  [[nodiscard]] std::vector<std::string> mishaps() const { return emitters_.warnings(scene_); }
  /// From a device, this has to fetch the agents. The next two do not.
  [[nodiscard]] const State& state() const;
  [[nodiscard]] Tally tally() const;
  /// Null unless the agents are on a device.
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
  /// Refuses `count` more agents than `alive`, if they would pass a limit or not fit in memory.
  void admit(double count, std::size_t alive, std::uint64_t next_id, std::string_view where);
  State emit(double share);
  void enrol(State born);
  /// `lacks` is how many agents to spawn, by species.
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
  /// Made at a spawn or a removal. Reading the state settles it.
  std::unique_ptr<Roster> roster_;
};

/// Moves a state from the rules that made it to others: species are matched by name, and the time
/// is kept if the step differs. Refuses rules that it cannot go on under, blaming `where`.
void carry_over(State& state, const Model& from, const Model& to, std::string_view where);

}  // namespace shoal::core
