#pragma once

#include <deque>
#include <variant>

#include "gpu/backend/stepper.hpp"
#include "core/model/state/backend.hpp"

namespace shoal::core::vulkan {

/// Removes and adds agents between steps.
struct ExchangeOrder {
  std::vector<std::uint32_t> removed;
  State born;
};

/// The device state of one model, and the commands still to be applied to it.
///
/// All commands go in one submission. A step that diverges, or needs more rounds than were
/// recorded, halts the device and leaves the state as it was before that step. The remaining
/// commands are then dropped, or recorded again with more rounds.
class Queue {
 public:
  Queue(Dispatcher& dispatcher, const std::shared_ptr<const Model>& model, const State& state,
        const Workers& workers);

  void push(StepOrder order);
  void push(ExchangeOrder order);
  [[nodiscard]] std::size_t size() const { return orders_.size(); }
  /// Executes the queued commands. If agents diverge, returns the lowest of their ids.
  std::optional<std::uint32_t> finish();

  /// As of the end of the queue. Until `finish`, the size includes agents that die in queued steps.
  [[nodiscard]] const Tally& tally() const { return tally_; }
  /// As of the last `finish`.
  [[nodiscard]] const Herd& herd() const { return herds_[now_]; }

 private:
  struct Order {
    std::variant<StepOrder, ExchangeOrder> work;
    Tally before;
    // From its latest recording.
    word first_ticket = 0;
    std::size_t herd = 0;
  };

  void record(const StepOrder& order, std::int64_t step);
  void record(const ExchangeOrder& order, std::int64_t step);
  Status submit();

  Dispatcher& dispatcher_;
  const Workers& workers_;
  Sorter sorter_{dispatcher_};
  Stepper stepper_;
  std::array<Herd, 2> herds_;
  std::size_t now_ = 0;
  Census most_by_species_;
  Tally tally_;
  std::deque<Order> orders_;
  word rounds_ = 1;
};

}  // namespace shoal::core::vulkan
