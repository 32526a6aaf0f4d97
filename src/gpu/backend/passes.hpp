#pragma once

#include "gpu/backend/index.hpp"

namespace shoal::core::vulkan {

/// The parameters of a law that may change between steps without a new plan.
struct LawNow {
  explicit LawNow(const Act& act);

  int options;
  std::vector<float> constants;
  float fade;
  float range;
  float view_threshold;
  float tolerance;
};

/// Records the kernels of each pass, and owns their scratch buffers.
class PassRunner {
 public:
  /// What all the passes of a step share.
  struct Step {
    const Model& model;
    const Crowd& crowd;
    const std::vector<DeviceIndex>& indexes;
    Cast agents;
    Effects effects;
    SetView set;
    Address tables;
    word rounds;
  };

  explicit PassRunner(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  void run(const Step& step, const Pass& pass, const LawNow& law);

 private:
  struct Work;

  /// Runs `count` invocations in rounds. Each invocation carries `bytes` from round to round.
  void run_in_rounds(Work& work, int stage, std::size_t count, std::size_t bytes, word rounds);
  void search_grid(Work& work);
  void search_nearest(Work& work);
  void sum_field(Work& work);
  void tune_budget(Work& work);
  void look(Work& work);

  Dispatcher& dispatcher_;
  gpu::Buffer carried_;
  gpu::Buffer chosen_;
  gpu::Buffer tuning_;
};

}  // namespace shoal::core::vulkan
