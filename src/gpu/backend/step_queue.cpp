#include "gpu/backend/step_queue.hpp"

#include <algorithm>

namespace shoal::gpu::backend {

StepQueue::StepQueue(Dispatcher& dispatcher, const std::shared_ptr<const Model>& model,
                     const State& state, const ThreadPool& workers, WorkDone& work_done)
    : dispatcher_(dispatcher),
      workers_(workers),
      work_done_(work_done),
      recorder_(dispatcher, model),
      states_{DeviceState(*model), DeviceState(*model)},
      parents_(*model),
      max_by_species_(count_by_species(state, model->species.size())),
      info_{state.step, state.size(), state.next_id} {
  states_[0].upload(dispatcher, state, workers);
  states_[1].set_max_count(dispatcher, state.size());
  dispatcher.finish();
}

void StepQueue::push(StepCommand command) {
  if (command.plan->changes_species) std::ranges::fill(max_by_species_, info_.size);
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
  if (current.max_count() == 0) return parents_.set_max_count(dispatcher_, 0);
  recorder_.record(command, {current.columns(step), current.max_count(), max_by_species_}, next,
                   marks_, parent_marks_);
  if (command.plan->has_deaths || command.plan->has_parents)
    dispatcher_.begin_timer("births and deaths");
  if (command.plan->has_parents)
    parents_.compact(dispatcher_, next, parent_marks_.marks(), COPY_MARKED);
  if (command.plan->has_deaths) {
    current.compact(dispatcher_, next, marks_.marks(), COPY_UNMARKED);
  } else {
    current_ = 1 - current_;
  }
}

void StepQueue::record(const ChangeCommand& command, std::int64_t /*step*/) {
  dispatcher_.begin_timer("births and deaths");
  if (!command.removed.empty()) {
    const AgentSubset removed{std::vector<std::uint32_t>(max_by_species_.size(), 0),
                              command.removed};
    const DeviceState& current = states_[current_];
    states_[1 - current_].compact(dispatcher_, current,
                                  marks_.select(dispatcher_, current, removed), COPY_UNMARKED);
    current_ = 1 - current_;
  }
  if (command.born.size() > 0) states_[current_].append(dispatcher_, command.born, workers_);
}

/// Submits all commands. After a halt, the halted command and those after it stay queued.
Status StepQueue::submit() {
  recorder_.begin(rounds_);
  Address counts_address =
      dispatcher_.reserve_zeros(step_counts_, commands_.size() * sizeof(StepCounts));
  for (Command& command : commands_) {
    command.first_dispatch = dispatcher_.dispatch_id();
    command.state_index = current_;
    dispatcher_.count_work_at(std::exchange(counts_address, counts_address + sizeof(StepCounts)));
    std::visit([&](const auto& work) { record(work, command.before.step); }, command.work);
  }
  const std::array counts = {&states_[0].download_count(dispatcher_),
                             &states_[1].download_count(dispatcher_)};
  const std::span step_counts =
      dispatcher_.commands().download<StepCounts>(step_counts_, commands_.size());
  const Status status = dispatcher_.finish();

  for (const StepCounts& done : step_counts) {
    const word end = commands_.size() > 1 ? commands_[1].first_dispatch : NONE;
    if (status.halted_at < end) break;
    work_done_.pairs += (std::uint64_t{done.pairs_high} << 32U) + done.pairs_low;
    work_done_.agent_steps += done.agents;
    commands_.pop_front();
  }
  if (!commands_.empty()) current_ = commands_.front().state_index;
  states_[current_].set_max_count(dispatcher_, *counts[current_]);
  return status;
}

State StepQueue::parents(const Model& model) {
  State parents;
  if (parents_.max_count() == 0) return parents;
  parents.step = info_.step;
  parents_.download(dispatcher_, model, workers_, expected_parents_, parents);
  expected_parents_ = 2 * parents.size() + 64;
  return parents;
}

std::optional<StepFailure> StepQueue::finish() {
  std::optional<StepFailure> failure;
  while (!commands_.empty()) {
    const Status status = submit();
    if (status.diverged != NONE || status.failed_check != NONE) {
      failure = {status.diverged};
      if (status.failed_check != NONE) failure->check = status.failed_check;
      info_ = commands_.front().before;
      commands_.clear();
    }
    // Keep some spare rounds, since an unused round costs far less than a halt.
    rounds_ =
        std::max(status.rounds_used + status.rounds_used / 4, commands_.empty() ? 1 : 2 * rounds_);
  }
  info_.size = device_state().max_count();
  for (std::size_t& max_count : max_by_species_) max_count = std::min(max_count, info_.size);
  return failure;
}

}  // namespace shoal::gpu::backend
