#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/model/step/backend.hpp"
#include "core/sim/events/event_log.hpp"

namespace shoal::core {

/// Tracks the live ids and batches additions and removals, so that any number of them between two
/// steps cost one pass over the agents.
class PendingChanges {
 public:
  PendingChanges(const State& state, const ThreadPool& workers);

  [[nodiscard]] std::size_t size() const { return entries_.size() - dead_; }
  [[nodiscard]] std::uint64_t next_id() const { return born_.next_id; }
  /// The ids in `born` must start at `next_id`.
  void add(const State& born);
  /// Ignores the ids of agents that have died.
  void remove(std::span<const std::uint32_t> ids);

  /// Applies the batched changes to the back end.
  void flush(Backend& backend, const Model& model, EventLog& log);

 private:
  struct Entry {
    std::uint32_t id;
    bool is_alive;
  };

  [[nodiscard]] Entry* find(std::uint32_t id);

  std::vector<Entry> entries_;  ///< in id order
  std::size_t dead_ = 0;        ///< entries that are not alive
  State born_;
  std::vector<std::uint32_t> removed_;
};

}  // namespace shoal::core
