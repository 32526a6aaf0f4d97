#include "gpu/backend/passes.hpp"

#include <algorithm>

namespace shoal::core::vulkan {
namespace {

/// The k-nearest search runs in batches of actors whose neighbor lists fit in this.
constexpr std::size_t kMostChosenBytes = std::size_t{64} << 20U;
constexpr word kRaysAtOnce = 20 * RAY_LANES;
/// Rounding error alone approaches this, so smaller tolerances use the direct sum.
constexpr float kLeastTolerance = 1e-5F;

float squared(double length) { return static_cast<float>(std::min(length * length, 1e38)); }

}  // namespace

LawNow::LawNow(const Act& act)
    : options(act.law->options),
      constants(act.law->constants.begin(), act.law->constants.end()),
      fade(static_cast<float>(act.fade)),
      range(static_cast<float>(act.law->range)),
      view_threshold(static_cast<float>(act.law->view_threshold)),
      tolerance(static_cast<float>(act.law->tolerance.value_or(0))) {}

struct PassRunner::Work {
  const Step& step;
  const Pass& pass;
  const LawNow& law;
  std::size_t slots;  ///< an upper bound on the length of the actor order
  WithSet<LawJob> data;
  LawJob& job = data.job;

  [[nodiscard]] Kernel kernel(int stage) const {
    const bool folds = stage == LAW_IN_GRID && job.folds != Vec3();
    return {pass.law.shader, step.model.world.dimensions, law.options, stage, folds};
  }
  /// A kernel that is shared by all laws.
  [[nodiscard]] Kernel kernel(std::string_view name) const {
    return {shader(name), step.model.world.dimensions};
  }
  [[nodiscard]] const DeviceIndex& others() const { return step.indexes[pass.others]; }
};

void PassRunner::run(const Step& step, const Pass& pass, const LawNow& law) {
  if (step.crowd.most_of(pass.block.actors) == 0) return;
  Work work{step, pass, law, step.crowd.most};
  work.data.set = step.set;
  LawJob& job = work.job;
  job = {.agents = step.agents,
         .effects = step.effects,
         .order = {step.crowd.columns.count},
         .constants = dispatcher_.put(law.constants),
         .actors = step.tables + pass.actors_table,
         .pairs = step.tables + pass.pairs_table,
         .point_list = step.tables + pass.points_table,
         .is_heading_rule = pass.behavior->type->is_heading_rule ? 1U : 0U,
         .species_count = static_cast<word>(step.model.species.size()),
         .point_list_size = pass.points,
         .neighbors = pass.neighbors,
         .fade = law.fade,
         .view_threshold = law.view_threshold,
         .tolerance = law.tolerance};
  if (pass.order) {
    job.order = step.indexes[*pass.order].index();
    job.is_ordered = 1;
    work.slots = step.indexes[*pass.order].most();
  }
  if (pass.method != Method::kAlone && pass.method != Method::kSight) {
    job.others = work.others().index();
    job.grid = work.others().grid();
    job.tree = work.others().tree();
    job.folds = work.others().folds();
  }

  dispatcher_.time_as("behavior " + pass.behavior->name);
  switch (pass.method) {
    case Method::kAlone:
      return dispatcher_.run(work.kernel(LAW_ALONE), work.data, work.slots);
    case Method::kGrid:
      return search_grid(work);
    case Method::kNearest:
      return search_nearest(work);
    case Method::kField:
      return sum_field(work);
    case Method::kSight:
      return look(work);
  }
}

void PassRunner::run_in_rounds(Work& work, int stage, std::size_t count, std::size_t bytes,
                               word rounds) {
  const std::size_t longest = dispatcher_.longest_part();
  if (rounds > 1) work.job.carried = dispatcher_.room(carried_, std::min(count, longest) * bytes);
  const Launch launch = dispatcher_.prepare(work.kernel(stage), work.data);
  for (const Span part : parts_of(count, longest)) dispatcher_.run_in_rounds(launch, part, rounds);
}

void PassRunner::search_grid(Work& work) {
  const World& world = work.step.model.world;
  // A periodic image's shift is exact only to within the rounding of the world's corners.
  const double rounding = world.boundary == Boundary::kWrap
                              ? 4e-7 * greatest_part(abs(world.low) + abs(world.high))
                              : 0;
  work.job.reach = static_cast<float>(work.pass.reach() + rounding);
  work.job.radius_squared = squared(work.pass.reach());
  run_in_rounds(work, LAW_IN_GRID, work.slots, work.pass.law.sums_size * sizeof(float),
                work.step.rounds);
}

void PassRunner::search_nearest(Work& work) {
  const std::size_t bytes = work.pass.neighbors * kItemBytes;
  const std::size_t groups =
      std::min({divide_up(work.slots, GROUP), dispatcher_.longest_part() / GROUP,
                kMostChosenBytes / bytes / GROUP});
  LawJob& job = work.job;
  job.radius_squared = squared(work.pass.block.radius);
  job.chosen_stride = groups * GROUP;
  job.chosen = dispatcher_.room(chosen_, job.chosen_stride * bytes);
  if (work.step.rounds > 1)
    job.carried = dispatcher_.room(carried_, job.chosen_stride * kQuadBytes);
  const Launch search = dispatcher_.prepare(work.kernel("nearest.comp"), work.data);
  const Launch heed = dispatcher_.prepare(work.kernel(LAW_ON_NEAREST), work.data);
  for (const Span part : parts_of(work.slots, job.chosen_stride)) {
    dispatcher_.run_in_rounds(search, part, work.step.rounds);
    dispatcher_.run(heed, part);
  }
}

void PassRunner::sum_field(Work& work) {
  const std::size_t sources = work.others().most();
  const bool is_direct = work.law.tolerance < kLeastTolerance;
  work.job.is_direct = is_direct ? 1 : 0;
  const std::size_t most_direct = is_direct ? sources : FEW_SOURCES;
  run_in_rounds(work, LAW_DIRECT, work.slots, kQuadBytes,
                std::max<word>(divide_up(most_direct, WORK_PER_ROUND), 1));
  if (sources <= most_direct) return;
  tune_budget(work);
  run_in_rounds(work, LAW_BY_TREE, work.slots, kQuadBytes, work.step.rounds);
}

void PassRunner::tune_budget(Work& work) {
  const std::size_t parts = divide_up(work.others().most(), SAMPLE_BLOCK) * SAMPLE_SIZE;
  const std::size_t trials = RUNGS * SAMPLE_SIZE;
  Tuning& tuning = work.job.tuning;
  tuning.budget = dispatcher_.room(tuning_, (1 + SAMPLE_SIZE + trials + parts) * kQuadBytes);
  tuning.exact = tuning.budget + kQuadBytes;
  tuning.trials = tuning.exact + SAMPLE_SIZE * kQuadBytes;
  tuning.parts = tuning.trials + trials * kQuadBytes;

  const auto run_budget = [&](int stage) {
    Kernel kernel = work.kernel("budget.comp");
    kernel.stage = stage;
    kernel.group = SAMPLE_SIZE;
    dispatcher_.run(kernel, work.job, SAMPLE_SIZE);
  };
  dispatcher_.run(work.kernel(LAW_SAMPLE), work.data, parts);
  run_budget(BUDGET_GUESS);
  run_in_rounds(work, LAW_TRIAL, trials, kQuadBytes, work.step.rounds);
  run_budget(BUDGET_CHOOSE);
}

void PassRunner::look(Work& work) {
  if (work.step.set.node_count == 0 && work.step.set.edges != EDGES_WALLS) return;
  LawJob& job = work.job;
  job.reach = work.law.range;
  job.chosen = dispatcher_.room(chosen_, work.slots * sizeof(word));
  job.sight_stage = SIGHT_AHEAD;
  job.end_ray = 1;
  const Kernel sight = work.kernel("sight.comp");
  dispatcher_.run(sight, work.data, work.slots);
  for (const word stage : {SIGHT_FIRST_CLEAR, SIGHT_FURTHEST}) {
    for (const Span rays : parts_of(work.pass.points, kRaysAtOnce)) {
      job.sight_stage = stage;
      job.first_ray = rays.begin + 1;
      job.end_ray = rays.end + 1;
      dispatcher_.run(sight, work.data, work.slots * RAY_LANES);
    }
  }
  dispatcher_.run(work.kernel(LAW_ALONE), work.data, work.slots);
}

}  // namespace shoal::core::vulkan
