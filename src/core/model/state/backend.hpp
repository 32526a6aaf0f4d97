#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/geometry/mesh.hpp"
#include "core/model/state/cue.hpp"
#include "core/model/state/snapshot.hpp"

namespace shoal::core {

/// What can be known of a state without its columns.
struct Tally {
  std::int64_t step = 0;
  std::size_t size = 0;
  std::uint64_t next_id = 0;
};

/// A way to take whole steps. It owns the state, wherever it keeps it.
///
/// One that works on a device may only queue its steps and exchanges. Until `finish`, nothing but
/// more of those and `tally` may then be asked of it.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// The meshes that the sets of the cues will have from now on.
  virtual void furnish(const std::vector<std::shared_ptr<const Mesh>>& /*meshes*/) {}
  /// Takes over a state that conforms to the model.
  virtual void load(std::shared_ptr<const Model> model, State state) = 0;

  /// Takes one step, and removes the agents that die in it. If agents diverge, this or `finish`
  /// returns the lowest of their ids, and the state is left as it was before that step.
  [[nodiscard]] virtual std::optional<std::uint32_t> step(const Cue& cue) = 0;
  /// Removes the agents with these ids, which are in rising order, and adds others.
  virtual void exchange(std::span<const std::uint32_t> removed, const State& born) = 0;
  [[nodiscard]] virtual std::optional<std::uint32_t> finish() { return std::nullopt; }
  /// How many steps it would like to be given for each `finish`.
  [[nodiscard]] virtual std::int64_t steps_at_once() const { return 1; }

  /// Its size may count agents that die in steps that are not finished.
  [[nodiscard]] virtual Tally tally() const {
    return {state().step, state().size(), state().next_id};
  }
  [[nodiscard]] virtual const State& state() const = 0;
  /// Null if the state is in the machine's memory anyway.
  virtual std::shared_ptr<const Snapshot> snapshot() { return nullptr; }

  /// The instruction set or device that does the work.
  [[nodiscard]] virtual std::string_view hardware() const = 0;
  [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }

  /// How many pairs of agents it has offered to laws so far.
  [[nodiscard]] virtual std::uint64_t pairs_examined() const = 0;
  /// The sum over its steps of the agents in each.
  [[nodiscard]] virtual std::uint64_t agent_steps() const = 0;
  /// What each part of its steps has taken, if a device times them.
  [[nodiscard]] virtual std::map<std::string, double> pass_seconds() const { return {}; }

  /// Roughly how much of the machine's memory it takes to run this model, state included.
  [[nodiscard]] virtual std::size_t memory_per_agent(const Model& model) const = 0;
  /// Refuses more agents than its device has room for, and blames `where`. The frames that are
  /// made of them take `extra_bytes` for each.
  virtual void require_room(const Model& /*model*/, std::size_t /*agents*/,
                            std::size_t /*extra_bytes*/, std::string_view /*where*/) const {}
};

}  // namespace shoal::core
