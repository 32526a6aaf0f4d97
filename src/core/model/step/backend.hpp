#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/geometry/mesh.hpp"
#include "core/model/state/snapshot.hpp"
#include "core/model/step/step_input.hpp"

namespace shoal::core {

/// What is known about a state without reading its columns.
struct StateInfo {
  std::int64_t step = 0;
  std::size_t size = 0;
  std::uint64_t next_id = 0;
};

/// Why a step was not taken.
struct StepFailure {
  /// The number of a program's check among all of a model. Those that run first are the lowest.
  static std::uint32_t number_of(const Behavior& behavior, int check = 0) {
    return static_cast<std::uint32_t>(behavior.table) << 16U | static_cast<std::uint32_t>(check);
  }

  static std::size_t table_of(std::uint32_t number) { return number >> 16U; }

  std::uint32_t agent = 0;             ///< the lowest id of those that diverged, if no check failed
  std::optional<std::uint32_t> check;  ///< the lowest number of those that failed
};

/// The ids of the agents that met an obstacle in a step, in any order.
struct Contacts {
  std::vector<std::uint32_t> pinched;  ///< the obstacles left them no room
  std::vector<std::uint32_t> touched;
};

/// Advances a simulation by whole steps. It owns the state, in host or device memory.
///
/// A GPU back end may only queue `step` and `apply_changes`. Until `finish`, the only valid calls
/// are then more of those and `state_info`.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// Announces the meshes that the collision worlds of later steps will use.
  virtual void upload_meshes(const std::vector<std::shared_ptr<const Mesh>>& /*meshes*/) {}
  /// Takes ownership of a state whose columns fit the model.
  virtual void load(std::shared_ptr<const Model> model, State state) = 0;

  /// Takes one step, and removes the agents that die in it. If it fails, this or `finish` says why,
  /// and the state is left as it was before that step.
  [[nodiscard]] virtual std::optional<StepFailure> step(const StepInput& input) = 0;
  /// Removes the agents with these ids, which must be sorted, and adds `born`.
  virtual void apply_changes(std::span<const std::uint32_t> removed, const State& born) = 0;
  /// Waits for the queued work.
  [[nodiscard]] virtual std::optional<StepFailure> finish() { return std::nullopt; }
  /// Those of the last step. Its input must have asked for them, and it must have finished.
  [[nodiscard]] virtual Contacts contacts() = 0;
  /// The agents whose code asked for offspring in the last step, as they were at its end, even if
  /// they died in it. They are in any order. The step must have finished.
  [[nodiscard]] virtual State parents() = 0;
  /// How many steps to queue before each `finish`.
  [[nodiscard]] virtual std::int64_t preferred_batch_steps() const { return 1; }

  /// The size is an upper bound while steps are queued, as agents may die in them.
  [[nodiscard]] virtual StateInfo state_info() const {
    return {state().step, state().size(), state().next_id};
  }
  [[nodiscard]] virtual const State& state() const = 0;
  /// Null if the state is already in host memory.
  virtual std::shared_ptr<const Snapshot> snapshot() { return nullptr; }

  /// The instruction set or device that does the work.
  [[nodiscard]] virtual std::string_view hardware() const = 0;
  [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }

  /// The number of candidate pairs passed to laws so far.
  [[nodiscard]] virtual std::uint64_t pairs_examined() const = 0;
  /// The number of agents, summed over all steps so far.
  [[nodiscard]] virtual std::uint64_t agent_steps() const = 0;
  /// The time spent in each GPU pass, if it is measured.
  [[nodiscard]] virtual std::map<std::string, double> pass_seconds() const { return {}; }

  /// An estimate of the host memory needed for this model, including the state.
  [[nodiscard]] virtual std::size_t memory_per_agent(const Model& model) const = 0;
  /// Throws InputError, citing `where`, if the device cannot hold this many agents plus
  /// `extra_bytes` of frame data for each.
  virtual void require_capacity(const Model& /*model*/, std::size_t /*agents*/,
                                std::size_t /*extra_bytes*/, std::string_view /*where*/) const {}
};

}  // namespace shoal::core
