#pragma once

#include "gpu/backend/spatial_index.hpp"

namespace shoal::gpu::backend {

/// The parameters of a law that may change between steps without a new plan.
struct LawUniforms {
  explicit LawUniforms(const ActiveBehavior& active);

  int options;
  std::vector<float> constants;
  std::vector<float> code_constants;
  float fade;
  float range;
  float view_threshold;
  float tolerance;
};

/// Records the kernels of each pass, and owns their scratch buffers.
class PassRunner {
 public:
  /// What all the passes of a step share.
  struct StepContext {
    const Model& model;
    const StateView& view;
    const std::vector<SpatialIndex>& indexes;
    AgentInputs agents;
    Accumulators accumulators;
    CollisionWorldView collision_world;
    Address tables;
    word rounds;
  };

  explicit PassRunner(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}

  void run(const StepContext& step, const Pass& pass, const LawUniforms& law);

 private:
  struct PassContext;

  /// Runs `count` invocations in rounds. Each invocation carries `bytes` from round to round.
  void run_in_rounds(PassContext& context, int stage, std::size_t count, std::size_t bytes,
                     word rounds);
  void run_code(PassContext& context);
  void run_law(PassContext& context);
  void search_grid(PassContext& context);
  void search_knn(PassContext& context);
  void sum_long_range(PassContext& context);
  void tune_budget(PassContext& context);
  void cast_rays(PassContext& context);

  Dispatcher& dispatcher_;
  Buffer carry_;
  Buffer results_;
  Buffer tuning_;
};

}  // namespace shoal::gpu::backend
