#include "gpu/backend/pass_runner.hpp"

#include <algorithm>

#include "core/model/step/backend.hpp"

namespace shoal::gpu::backend {
namespace {

/// The k-nearest search runs in batches of actors whose neighbor lists fit in this.
constexpr std::size_t kMaxKnnBytes = std::size_t{64} << 20U;
constexpr word kRaysPerDispatch = 20 * RAY_LANES;
/// Rounding error alone approaches this, so smaller tolerances use the direct sum.
constexpr float kMinTolerance = 1e-5F;

float squared(double length) { return static_cast<float>(std::min(length * length, 1e38)); }

word weighting_of(const Behavior& behavior) {
  if (!behavior.is_weighted) return WEIGHT_NONE;
  return behavior.is_response ? WEIGHT_NEIGHBORS : WEIGHT_ACTORS;
}

}  // namespace

LawUniforms::LawUniforms(const ActiveBehavior& active)
    : options(active.law->options),
      constants(active.law->constants.begin(), active.law->constants.end()),
      code_constants(active.law->code_constants.begin(), active.law->code_constants.end()),
      fade(static_cast<float>(active.fade)),
      range(static_cast<float>(active.law->range)),
      view_threshold(static_cast<float>(active.law->view_threshold)),
      tolerance(static_cast<float>(active.law->tolerance.value_or(0))) {}

struct PassRunner::PassContext {
  const StepContext& step;
  const Pass& pass;
  const LawUniforms& law;
  std::size_t slots;  ///< an upper bound on the length of the actor order
  WithObstacles<LawJob> data;
  LawJob& job = data.job;
  int options = 0;  ///< of the law or, while a program runs, the number of its pass

  [[nodiscard]] Kernel kernel(int stage) const {
    const bool wraps = stage == LAW_GRID && job.wrap_sides != Vec3();
    return {pass.law.shader, step.model.world.dimensions, options, stage, wraps};
  }
  /// A kernel that is shared by all laws.
  [[nodiscard]] Kernel kernel(std::string_view name) const {
    return {shader(name), step.model.world.dimensions};
  }
  [[nodiscard]] const SpatialIndex& others() const { return step.indexes[pass.neighbor_index]; }
};

void PassRunner::run(const StepContext& step, const Pass& pass, const LawUniforms& law) {
  const bool has_actors = step.view.max_count_of(pass.block.actors) > 0;
  // The weights of `when` serve the behavior's later passes too.
  if (!has_actors && !(pass.code && pass.behavior->is_weighted)) return;
  PassContext context{step, pass, law, step.view.max_count};
  context.data.world = step.collision_world;
  LawJob& job = context.job;
  job = {.agents = step.agents,
         .accumulators = step.accumulators,
         .actor_order = {step.view.columns.count},

         .actors = step.tables + pass.actors_table,
         .pairs = step.tables + pass.pairs_table,
         .point_list = step.tables + pass.points_table,
         .obstacles = step.tables + pass.obstacles_table,
         .is_heading_rule = pass.behavior->type->is_heading_rule ? 1U : 0U,
         .species_count = static_cast<word>(step.model.species.size()),
         .point_list_size = pass.points,
         .obstacle_count = pass.obstacles,
         .guides = pass.guides,
         .knn_count = pass.knn_count,
         .progress_slot = static_cast<word>(pass.behavior->progress_slot),
         .weighting = weighting_of(*pass.behavior),
         .first_check = StepFailure::number_of(*pass.behavior),
         .cutoff_squared = squared(pass.block.radius),
         .fade = law.fade,
         .range = law.range,
         .view_threshold = law.view_threshold,
         .tolerance = law.tolerance};
  if (pass.actor_index) {
    job.actor_order = step.indexes[*pass.actor_index].sorted();
    job.is_ordered = 1;
    context.slots = step.indexes[*pass.actor_index].max_count();
  }
  if (pass.method != Method::kUnary && pass.method != Method::kRaycast) {
    job.others = context.others().sorted();
    job.grid = context.others().grid();
    job.tree = context.others().tree();
    job.wrap_sides = context.others().wrap_sides();
  }

  dispatcher_.begin_timer("behavior " + pass.behavior->name);
  if (pass.code) run_code(context);
  if (!has_actors || pass.behavior->type->kind == LawKind::kCode) return;
  job.constants = dispatcher_.put(law.constants);
  context.options = law.options;
  run_law(context);
}

void PassRunner::run_code(PassContext& context) {
  context.job.constants = dispatcher_.put(context.law.code_constants);
  context.options = 0;
  for (const language::Pass& pass : context.pass.behavior->program->passes) {
    if (pass.is_over_pairs()) {
      run_law(context);
    } else {
      dispatcher_.run({context.pass.code->shader, context.step.model.world.dimensions,
                       context.options, LAW_ALL_AGENTS},
                      context.data, context.step.view.max_count);
    }
    ++context.options;
  }
}

void PassRunner::run_law(PassContext& context) {
  switch (context.pass.method) {
    case Method::kUnary:
      return dispatcher_.run(context.kernel(LAW_UNARY), context.data, context.slots);
    case Method::kGrid:
      return search_grid(context);
    case Method::kKnn:
      return search_knn(context);
    case Method::kLongRange:
      return sum_long_range(context);
    case Method::kRaycast:
      return cast_rays(context);
  }
}

void PassRunner::run_in_rounds(PassContext& context, int stage, std::size_t count,
                               std::size_t bytes, word rounds) {
  dispatcher_.run_in_rounds(context.kernel(stage), context.data, count, rounds, carry_, bytes);
}

void PassRunner::search_grid(PassContext& context) {
  const World& world = context.step.model.world;
  // A periodic image's shift is exact only to within the rounding of the world's corners.
  const double rounding = world.boundary == Boundary::kWrap
                              ? 4e-7 * max_component(abs(world.low) + abs(world.high))
                              : 0;
  context.job.range = static_cast<float>(context.pass.search_radius() + rounding);
  context.job.radius_squared = squared(context.pass.search_radius());
  run_in_rounds(context, LAW_GRID, context.slots, context.pass.law.sums_size * sizeof(float),
                context.step.rounds);
}

void PassRunner::search_knn(PassContext& context) {
  const std::size_t bytes = context.pass.knn_count * kItemBytes;
  const std::size_t groups = std::min({divide_up(context.slots, MAX_GROUP_SIZE),
                                       dispatcher_.max_invocations() / MAX_GROUP_SIZE,
                                       kMaxKnnBytes / bytes / MAX_GROUP_SIZE});
  LawJob& job = context.job;
  job.radius_squared = squared(context.pass.block.radius);
  job.results_stride = groups * MAX_GROUP_SIZE;
  job.results = dispatcher_.reserve(results_, job.results_stride * bytes);
  if (context.step.rounds > 1)
    job.carry = dispatcher_.reserve(carry_, job.results_stride * kQuadBytes);
  const Launch search = dispatcher_.prepare(context.kernel(LAW_KNN), context.data);
  for (const IndexRange part : split_range(context.slots, job.results_stride))
    dispatcher_.run_in_rounds(search, part, context.step.rounds);
}

void PassRunner::sum_long_range(PassContext& context) {
  const std::size_t sources = context.others().max_count();
  const bool is_direct = context.law.tolerance < kMinTolerance;
  context.job.is_direct = is_direct ? 1 : 0;
  const std::size_t max_direct = is_direct ? sources : MAX_DIRECT_SOURCES;
  run_in_rounds(context, LAW_DIRECT, context.slots, kQuadBytes,
                std::max<word>(divide_up(max_direct, WORK_PER_ROUND), 1));
  if (sources <= max_direct) return;
  tune_budget(context);
  run_in_rounds(context, LAW_TREE, context.slots, kQuadBytes, context.step.rounds);
}

void PassRunner::tune_budget(PassContext& context) {
  const std::size_t parts = divide_up(context.others().max_count(), SAMPLE_BLOCK) * SAMPLE_SIZE;
  const std::size_t trials = TRIAL_BUDGETS * SAMPLE_SIZE;
  BudgetTuning& tuning = context.job.tuning;
  tuning.budget = dispatcher_.reserve(tuning_, (1 + SAMPLE_SIZE + trials + parts) * kQuadBytes);
  tuning.exact = tuning.budget + kQuadBytes;
  tuning.trials = tuning.exact + SAMPLE_SIZE * kQuadBytes;
  tuning.partial_sums = tuning.trials + trials * kQuadBytes;

  const auto run_budget = [&](int stage) {
    Kernel kernel = context.kernel("tune_budget.comp");
    kernel.stage = stage;
    kernel.group_size = SAMPLE_SIZE;
    dispatcher_.run(kernel, context.job, SAMPLE_SIZE);
  };
  dispatcher_.run(context.kernel(LAW_SAMPLE), context.data, parts);
  run_budget(BUDGET_GUESS);
  run_in_rounds(context, LAW_TRIAL, trials, kQuadBytes, context.step.rounds);
  run_budget(BUDGET_CHOOSE);
}

void PassRunner::cast_rays(PassContext& context) {
  if (context.step.collision_world.node_count == 0 &&
      context.step.collision_world.boundary != BOUNDARY_WALLS)
    return;
  LawJob& job = context.job;

  job.results = dispatcher_.reserve(results_, context.slots * sizeof(word));
  job.raycast_stage = RAYCAST_AHEAD;
  job.end_ray = 1;
  const auto cast = [&](std::size_t invocations) {
    dispatcher_.run_in_rounds(context.kernel("raycast.comp"), context.data, invocations,
                              context.step.rounds, carry_, SWEEP_CARRY_BYTES);
  };
  cast(context.slots);
  for (const word stage : {RAYCAST_FIRST_CLEAR, RAYCAST_FURTHEST}) {
    for (const IndexRange rays : split_range(context.pass.points, kRaysPerDispatch)) {
      job.raycast_stage = stage;
      job.first_ray = rays.begin + 1;
      job.end_ray = rays.end + 1;
      cast(context.slots * RAY_LANES);
    }
  }
  dispatcher_.run(context.kernel(LAW_UNARY), context.data, context.slots);
}

}  // namespace shoal::gpu::backend
