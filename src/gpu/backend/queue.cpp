#include "gpu/backend/queue.hpp"

#include <algorithm>

namespace shoal::core::vulkan {

Queue::Queue(Dispatcher& dispatcher, const std::shared_ptr<const Model>& model, const State& state,
             const Workers& workers)
    : dispatcher_(dispatcher),
      workers_(workers),
      stepper_(dispatcher, sorter_, model),
      herds_{Herd(*model), Herd(*model)},
      most_by_species_(census(state, model->species.size())),
      tally_{state.step, state.size(), state.next_id} {
  herds_[0].upload(dispatcher, state, workers);
  herds_[1].expect(dispatcher, state.size());
  dispatcher.finish();
}

void Queue::push(StepOrder order) {
  orders_.push_back({std::move(order), tally_});
  ++tally_.step;
}

void Queue::push(ExchangeOrder order) {
  const Tally before = tally_;
  tally_.size += order.born.size();
  tally_.next_id = std::max(tally_.next_id, order.born.next_id);
  for (const SpeciesId species : order.born.species) ++most_by_species_[species];
  orders_.push_back({std::move(order), before});
}

void Queue::record(const StepOrder& order, std::int64_t step) {
  Herd& herd = herds_[now_];
  Herd& next = herds_[1 - now_];
  if (herd.most() == 0) return;
  stepper_.record(order, {herd.columns(step), herd.most(), most_by_species_}, next);
  if (order.plan->has_deaths) {
    dispatcher_.time_as("births and deaths");
    herd.copy_kept(dispatcher_, sorter_, next);
  } else {
    now_ = 1 - now_;
  }
}

void Queue::record(const ExchangeOrder& order, std::int64_t /*step*/) {
  dispatcher_.time_as("births and deaths");
  if (!order.removed.empty()) {
    const Sample rest{std::vector<std::uint32_t>(most_by_species_.size(), 1), order.removed, false};
    herds_[1 - now_].copy_sample(dispatcher_, sorter_, herds_[now_], rest);
    now_ = 1 - now_;
  }
  if (order.born.size() > 0) herds_[now_].append(dispatcher_, order.born, workers_);
}

/// Submits all commands. After a halt, the halted command and those after it stay queued.
Status Queue::submit() {
  stepper_.begin(rounds_);
  for (Order& order : orders_) {
    order.first_ticket = dispatcher_.ticket();
    order.herd = now_;
    std::visit([&](const auto& work) { record(work, order.before.step); }, order.work);
  }
  const std::array counts = {&herds_[0].download_count(dispatcher_),
                             &herds_[1].download_count(dispatcher_)};
  const Status status = dispatcher_.finish();

  if (status.halted_at == NONE) {
    orders_.clear();
  } else {
    while (orders_.size() > 1 && orders_[1].first_ticket <= status.halted_at) orders_.pop_front();
    now_ = orders_.front().herd;
  }
  herds_[now_].expect(dispatcher_, *counts[now_]);
  return status;
}

std::optional<std::uint32_t> Queue::finish() {
  std::optional<std::uint32_t> diverged;
  while (!orders_.empty()) {
    const Status status = submit();
    if (status.diverged != NONE) {
      diverged = status.diverged;
      tally_ = orders_.front().before;
      orders_.clear();
    }
    // Keep some spare rounds, since an unused round costs far less than a halt.
    rounds_ =
        std::max(status.rounds_used + status.rounds_used / 4, orders_.empty() ? 1 : 2 * rounds_);
  }
  tally_.size = herd().most();
  for (std::size_t& most : most_by_species_) most = std::min(most, tally_.size);
  return diverged;
}

}  // namespace shoal::core::vulkan
