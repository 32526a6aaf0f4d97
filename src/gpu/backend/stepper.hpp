#pragma once

#include <memory>

#include "gpu/backend/herd.hpp"
#include "gpu/backend/passes.hpp"
#include "gpu/backend/set_store.hpp"

namespace shoal::core::vulkan {

/// A cue, copied so that its step can be recorded later, and again.
struct StepOrder {
  std::shared_ptr<const Plan> plan;
  std::vector<LawNow> laws;
  StoredSet set;
};

/// Records the steps of one model.
class Stepper {
 public:
  Stepper(Dispatcher& dispatcher, Sorter& sorter, std::shared_ptr<const Model> model);

  /// What it works in, on the device.
  static std::size_t bytes_per_agent(const Model& model);

  /// Call before the first step that follows each `finish` of the dispatcher. A kernel that may
  /// need more rounds is given so many.
  void begin(word rounds);
  /// Leaves the crowd as it is. If the plan has deaths, the sorter is left with the key 1 for each
  /// of `next` that dies.
  void record(const StepOrder& order, const Crowd& crowd, Herd& next);

 private:
  Effects clear_effects(const Plan& plan, std::size_t agents);

  Dispatcher& dispatcher_;
  Sorter& sorter_;
  std::shared_ptr<const Model> model_;
  PassRunner runner_{dispatcher_};
  std::vector<DeviceIndex> indexes_;
  gpu::Buffer accelerations_;
  gpu::Buffer unsmoothed_;

  // Until the dispatcher finishes.
  word rounds_ = 1;
  MoveJob move_{};
  const Plan* placed_ = nullptr;
  Address tables_ = 0;
};

}  // namespace shoal::core::vulkan
