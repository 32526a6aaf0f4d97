#include "core/sim/pending_changes.hpp"

#include <algorithm>

#include "core/sim/set_state.hpp"

namespace shoal::core {

PendingChanges::PendingChanges(const State& state, const ThreadPool& workers) {
  entries_.reserve(state.size());
  for (const std::uint32_t i : id_order(state, workers)) entries_.push_back({state.id[i], true});
  born_.next_id = state.next_id;
}

void PendingChanges::add(const State& born) {
  append(born_, born);
  for (const std::uint32_t id : born.id) entries_.push_back({id, true});
}

PendingChanges::Entry* PendingChanges::find(std::uint32_t id) {
  const auto found = std::ranges::lower_bound(entries_, id, {}, &Entry::id);
  return found != entries_.end() && found->id == id ? &*found : nullptr;
}

void PendingChanges::remove(std::span<const std::uint32_t> ids) {
  for (const std::uint32_t id : ids) require_issued(id, next_id(), "remove");
  for (const std::uint32_t id : ids) {
    Entry* entry = find(id);
    if (entry == nullptr || !std::exchange(entry->is_alive, false)) continue;
    removed_.push_back(id);
    ++dead_;
  }
  if (2 * dead_ > entries_.size()) {
    std::erase_if(entries_, [](Entry entry) { return !entry.is_alive; });
    dead_ = 0;
  }
}

void PendingChanges::flush(Backend& backend, const Model& model, EventLog& log) {
  if (removed_.empty() && born_.size() == 0) return;
  std::ranges::sort(removed_);
  const std::int64_t step = backend.state_info().step;
  log.add_missing(kBorn, born_, {}, model, step);
  if (log.records(kDied) && !removed_.empty()) {
    log.add_listed(kDied, backend.state(), removed_, model, step);
    log.add_listed(kDied, born_, removed_, model, step);
  }
  erase(born_, removed_);
  backend.apply_changes(removed_, born_);
  removed_.clear();
  for_each_array([](const ArrayInfo&, auto& column) { column.resize(0); }, born_);
}

}  // namespace shoal::core
