#pragma once

#include <memory>

#include "gpu/backend/herd.hpp"
#include "gpu/backend/passes.hpp"
#include "gpu/backend/set_store.hpp"

namespace shoal::core::vulkan {

/// A copy of a StepInput, so that its step can be recorded later, and again after a halt.
struct StepOrder {
  std::shared_ptr<const Plan> plan;
  std::vector<LawNow> laws;
  StoredSet set;
};

/// Records the dispatches of a step: index building, the passes and integration.
class Stepper {
 public:
  Stepper(Dispatcher& dispatcher, Sorter& sorter, std::shared_ptr<const Model> model);

  /// Scratch memory on the device.
  static std::size_t bytes_per_agent(const Model& model);

  /// Call before the first step after each `Dispatcher::finish`. `rounds` is how many to record for
  /// kernels that may need several.
  void begin(word rounds);
  /// Reads `view` and writes `next`. If the plan has deaths, the sorter is left with key 1 for each
  /// agent of `next` that dies.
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

  // Valid until the dispatcher finishes.
  word rounds_ = 1;
  MoveJob move_{};
  const Plan* placed_ = nullptr;
  Address tables_ = 0;
};

}  // namespace shoal::core::vulkan
