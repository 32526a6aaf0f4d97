#pragma once

#include <deque>
#include <variant>

#include "core/model/step/backend.hpp"
#include "gpu/backend/step_recorder.hpp"

namespace shoal::gpu::backend {

/// Removes and adds agents between steps.
struct ChangeCommand {
  std::vector<std::uint32_t> removed;
  State born;
};

/// Running totals over the steps that completed.
struct WorkDone {
  std::uint64_t pairs = 0;
  std::uint64_t agent_steps = 0;
};

/// The device state of one model, and the commands still to be applied to it.
///
/// All commands go in one submission. A step that diverges, or needs more rounds than were
/// recorded, halts the device and leaves the state as it was before that step. The remaining
/// commands are then dropped, or recorded again with more rounds.
class StepQueue {
 public:
  StepQueue(Dispatcher& dispatcher, const std::shared_ptr<const Model>& model, const State& state,
            const ThreadPool& workers, WorkDone& work_done);

  void push(StepCommand command);
  void push(ChangeCommand command);
  [[nodiscard]] std::size_t size() const { return commands_.size(); }
  /// Executes the queued commands.
  std::optional<StepFailure> finish();
  /// See `Backend::parents`. It waits for the device.
  State parents(const Model& model);
  Contacts contacts() { return recorder_.contacts(); }

  /// As of the end of the queue. Until `finish`, the size includes agents that die in queued steps.
  [[nodiscard]] const StateInfo& state_info() const { return info_; }
  /// As of the last `finish`.
  [[nodiscard]] const DeviceState& device_state() const { return states_[current_]; }

 private:
  struct Command {
    std::variant<StepCommand, ChangeCommand> work;
    StateInfo before;
    // From its latest recording.
    word first_dispatch = 0;
    std::size_t state_index = 0;
  };

  void record(const StepCommand& command, std::int64_t step);
  void record(const ChangeCommand& command, std::int64_t step);
  Status submit();

  Dispatcher& dispatcher_;
  const ThreadPool& workers_;
  WorkDone& work_done_;
  Buffer step_counts_;  ///< by command
  AgentMarks marks_;
  AgentMarks parent_marks_;
  StepRecorder recorder_;
  std::array<DeviceState, 2> states_;
  DeviceState parents_;  ///< those of the last step
  std::size_t expected_parents_ = 0;
  std::size_t current_ = 0;
  SpeciesCounts max_by_species_;
  StateInfo info_;
  std::deque<Command> commands_;
  word rounds_ = 1;
};

}  // namespace shoal::gpu::backend
