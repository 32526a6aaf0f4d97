#include "gpu/backend/step_queue.hpp"

#include <algorithm>

namespace shoal::gpu::backend {

StepQueue::StepQueue(Dispatcher& dispatcher, const std::shared_ptr<const Model>& model,
                     const State& state, const ThreadPool& workers)
    : dispatcher_(dispatcher),
      workers_(workers),
      recorder_(dispatcher, sorter_, model),
      states_{DeviceState(*model), DeviceState(*model)},
      max_by_species_(count_by_species(state, model->species.size())),
      info_{state.step, state.size(), state.next_id} {
  states_[0].upload(dispatcher, state, workers);
  states_[1].set_max_count(dispatcher, state.size());
  dispatcher.finish();
}

void StepQueue::push(StepCommand command) {
  commands_.push_back({std::move(command), info_});
  ++info_.step;
}

void StepQueue::push(ChangeCommand command) {
  const StateInfo before = info_;
  info_.size += command.born.size();
  info_.next_id = std::max(info_.next_id, command.born.next_id);
  for (const SpeciesId species : command.born.species) ++max_by_species_[species];
  commands_.push_back({std::move(command), before});
}

void StepQueue::record(const StepCommand& command, std::int64_t step) {
  DeviceState& current = states_[current_];
  DeviceState& next = states_[1 - current_];
  if (current.max_count() == 0) return;
  recorder_.record(command, {current.columns(step), current.max_count(), max_by_species_}, next);
  if (command.plan->has_deaths) {
    dispatcher_.begin_timer("births and deaths");
    current.copy_kept(dispatcher_, sorter_, next);
  } else {
    current_ = 1 - current_;
  }
}

void StepQueue::record(const ChangeCommand& command, std::int64_t /*step*/) {
  dispatcher_.begin_timer("births and deaths");
  if (!command.removed.empty()) {
    const AgentSubset survivors{std::vector<std::uint32_t>(max_by_species_.size(), 1),
                                command.removed, false};
    states_[1 - current_].copy_subset(dispatcher_, sorter_, states_[current_], survivors);
    current_ = 1 - current_;
  }
  if (command.born.size() > 0) states_[current_].append(dispatcher_, command.born, workers_);
}

/// Submits all commands. After a halt, the halted command and those after it stay queued.
Status StepQueue::submit() {
  recorder_.begin(rounds_);
  for (Command& command : commands_) {
    command.first_dispatch = dispatcher_.dispatch_id();
    command.state_index = current_;
    std::visit([&](const auto& work) { record(work, command.before.step); }, command.work);
  }
  const std::array counts = {&states_[0].download_count(dispatcher_),
                             &states_[1].download_count(dispatcher_)};
  const Status status = dispatcher_.finish();

  if (status.halted_at == NONE) {
    commands_.clear();
  } else {
    while (commands_.size() > 1 && commands_[1].first_dispatch <= status.halted_at)
      commands_.pop_front();
    current_ = commands_.front().state_index;
  }
  states_[current_].set_max_count(dispatcher_, *counts[current_]);
  return status;
}

std::optional<std::uint32_t> StepQueue::finish() {
  std::optional<std::uint32_t> diverged;
  while (!commands_.empty()) {
    const Status status = submit();
    if (status.diverged != NONE) {
      diverged = status.diverged;
      info_ = commands_.front().before;
      commands_.clear();
    }
    // Keep some spare rounds, since an unused round costs far less than a halt.
    rounds_ =
        std::max(status.rounds_used + status.rounds_used / 4, commands_.empty() ? 1 : 2 * rounds_);
  }
  info_.size = device_state().max_count();
  for (std::size_t& max_count : max_by_species_) max_count = std::min(max_count, info_.size);
  return diverged;
}

}  // namespace shoal::gpu::backend
