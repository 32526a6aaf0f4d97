#include "core/sim/pending_changes.hpp"

#include <algorithm>

#include "core/base/error.hpp"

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
  for (std::size_t k = 0; k < ids.size(); ++k) {
    Entry* entry = find(ids[k]);
    if (entry != nullptr && std::exchange(entry->is_alive, false)) continue;
    for (const std::uint32_t id : ids.first(k)) find(id)->is_alive = true;
    refuse("remove", "no agent has the id {}, or it is listed twice; take ids from ids()", ids[k]);
  }
  removed_.insert(removed_.end(), ids.begin(), ids.end());
  dead_ += ids.size();
  if (2 * dead_ > entries_.size()) {
    std::erase_if(entries_, [](Entry entry) { return !entry.is_alive; });
    dead_ = 0;
  }
}

void PendingChanges::flush(Backend& backend) {
  if (removed_.empty() && born_.size() == 0) return;
  std::ranges::sort(removed_);
  erase(born_, removed_);
  backend.apply_changes(removed_, born_);
  removed_.clear();
  for_each_array([](const ArrayInfo&, auto& column) { column.resize(0); }, born_);
}

}  // namespace shoal::core
