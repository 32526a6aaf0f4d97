#pragma once

#include <array>
#include <span>

#include "core/model/state/snapshot.hpp"
#include "core/model/step/motion_data.hpp"
#include "gpu/backend/dispatcher.hpp"

namespace shoal::gpu::backend {

/// The agents on the device. They die there, so only the device knows their exact
/// count. Mutating functions only record commands.
class DeviceState {
 public:
  DeviceState() = default;
  explicit DeviceState(const Model& model);

  [[nodiscard]] std::size_t bytes_per_agent() const;
  /// An upper bound on the number of agents.
  [[nodiscard]] std::size_t max_count() const { return max_count_; }
  [[nodiscard]] Columns columns(std::int64_t step = 0) const;

  /// Sets the upper bound, growing the buffers if needed and keeping their contents.
  void set_max_count(Dispatcher& dispatcher, std::size_t max_count);
  void upload(Dispatcher& dispatcher, const State& state, const ThreadPool& workers);
  /// The new agents must have higher ids than all existing ones.
  void append(Dispatcher& dispatcher, const State& born, const ThreadPool& workers);
  /// Copies all the agents of `other`, into id order.
  void copy_sorted(Dispatcher& dispatcher, const DeviceState& other);
  /// Copies the agents of `other` that are marked or, with COPY_UNMARKED, those that are not.
  void compact(Dispatcher& dispatcher, const DeviceState& other, const Marks& marks, int stage);

  /// Records a download of the agent count. It is readable after `Dispatcher::finish`.
  [[nodiscard]] const word& download_count(Dispatcher& dispatcher) const;
  /// Calls `Dispatcher::finish`. Fills all of `state` except its step and next id. It waits a
  /// second time only if there are more agents than `expected`.
  void download(Dispatcher& dispatcher, const Model& model, const ThreadPool& workers,
                std::size_t expected, State& state) const;

 private:
  [[nodiscard]] bool has(std::size_t quad) const { return (present_ >> quad & 1U) != 0; }

  word present_ = 0;
  std::size_t max_count_ = 0;
  Buffer count_;
  Buffer ranks_;
  std::array<Buffer, MAX_QUADS> quads_;
};

/// Marks on the agents of a state, for `DeviceState::compact`. Each call replaces the last marks.
class AgentMarks {
 public:
  /// Leaves room for this many agents, with none marked.
  const Marks& clear(Dispatcher& dispatcher, std::size_t max_count);
  /// Marks a subset. A stride of 0 selects none of a species.
  const Marks& select(Dispatcher& dispatcher, const DeviceState& state, const AgentSubset& subset);
  [[nodiscard]] const Marks& marks() const { return marks_; }

 private:
  Buffer words_;
  Marks marks_{};
};

/// Appends the fields of a law's struct as floats, for a kernel.
template <class Struct>
void append_fields(std::vector<float>& floats, const Struct& value) {
  for (const double field : flatten_fields(value)) floats.push_back(static_cast<float>(field));
}

/// Uploads the model's per-species agent parameters. The caller fills in the columns.
AgentInputs put_agent_inputs(Dispatcher& dispatcher, const Model& model, const MotionData& motion);

}  // namespace shoal::gpu::backend
