#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/serialization.hpp"
#include "core/model/step/backend.hpp"
#include "shoal/event.hpp"

namespace shoal::core {

/// Finds events by comparing the states before and after each change, so it serves every back end.
/// It costs nothing for the kinds that it does not record.
class EventLog {
 public:
  /// `kinds` is a sum of `EventKind`.
  void record(int kinds);
  [[nodiscard]] int kinds() const { return kinds_; }
  [[nodiscard]] bool records(int kinds = kAllEvents) const { return (kinds_ & kinds) != 0; }

  /// An event for each agent of `agents` whose id is not in `others`. Those of one call are in id
  /// order. `step` is the one that ends at their time.
  void add_missing(EventKind kind, const State& agents, const State& others, const Model& model,
                   std::int64_t step);
  /// An event for each of `agents` that has one of these ids, which must be sorted.
  void add_listed(EventKind kind, const State& agents, std::span<const std::uint32_t> ids,
                  const Model& model, std::int64_t step);

  /// Whether the next step needs `begin_step` and `end_step`.
  [[nodiscard]] bool watches(const Model& model, const StepInput& input) const;
  void begin_step(const State& before, const Model& model);
  /// `after` must not yet have the agents that are born in the step.
  void end_step(const State& after, std::vector<std::uint32_t> touched, const Model& model,
                const StepInput& input, const ThreadPool& workers);

  /// Call with the names of the scene's obstacles when an edit changes their indices.
  void renumber_obstacles(const std::vector<std::string>& before,
                          const std::vector<std::string>& after);

  /// The contacts that are under way. Restoring them drops all events.
  void save(Chunks& chunks) const;
  void restore(const Chunks& chunks);

  std::vector<Event> events;

 private:
  void add(EventKind kind, const State& state, std::size_t i, const Model& model, std::int64_t step,
           std::uint32_t other = Event::kNoOther);
  void add_deaths(const State& after, const Model& model, const StepInput& input,
                  const ThreadPool& workers);
  void add_touches(const State& after, std::vector<std::uint32_t> touched, const Model& model,
                   const StepInput& input);
  void add_landings(const State& after, const Model& model, const StepInput& input);

  int kinds_ = 0;
  State before_;                         ///< only if agents may die in the step
  std::vector<std::uint32_t> grounded_;  ///< the sorted ids of those that sat or walked before it
  std::vector<std::uint64_t> contacts_;  ///< of the last step, sorted: an id, then an obstacle
};

}  // namespace shoal::core
