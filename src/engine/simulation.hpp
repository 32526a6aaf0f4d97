#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/parallel.hpp"
#include "model/backend.hpp"
#include "model/frame.hpp"
#include "model/scene.hpp"
#include "shoal/options.hpp"

namespace shoal::core {

/// A scene in motion: its model, a back end, and the frames between its steps.
class Simulation {
 public:
  /// Compiles the scene. It has no agents until one of the `start` functions is called.
  Simulation(Scene scene, const Options& options);

  /// Refuses, before anything large is allocated, a number of agents that would not fit in memory
  /// with `extra_bytes` more for each. `where` is what the message blames.
  void require_room(std::size_t agents, std::size_t extra_bytes, std::string_view where) const;

  /// Spawns the scene's agents, at the start of the warm-up.
  void start(std::size_t extra_bytes = 0);
  /// Starts from these agents, whose species are the model's.
  void start(State state);

  /// Throws `Error` if an agent diverges, and then leaves the state as it was.
  void step();

  /// Goes on from the present state under other rules. If they are refused, nothing changes.
  void edit(Scene scene);

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const State& state() const { return backend_->state(); }
  [[nodiscard]] const Backend& backend() const { return *backend_; }
  [[nodiscard]] const Workers& workers() const { return workers_; }
  [[nodiscard]] double time() const { return model_->timing.time_of_step(state().step); }
  [[nodiscard]] std::uint64_t hash() const { return state_hash(state(), workers_); }

 private:
  Scene scene_;
  std::shared_ptr<const Model> model_;
  Workers workers_;
  std::unique_ptr<Backend> backend_;
};

/// Moves a state from the rules that made it to others: species are matched by name, and the time
/// is kept if the step differs. Refuses rules that it cannot go on under, blaming `where`.
void carry_over(State& state, const Model& from, const Model& to, std::string_view where);

}  // namespace shoal::core
