#include "core/cpu/cpu.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>

#include "core/cpu/kernels/kernel.hpp"

namespace shoal::core::cpu {

#define SHOAL_BEHAVIOR(name, law) LawKernels law##_kernels(Simd simd, int dimensions, int options);
#include <behaviors.inl>
#undef SHOAL_BEHAVIOR

namespace {

constexpr std::array kKernels = {
#define SHOAL_BEHAVIOR(name, law) law##_kernels,
#include <behaviors.inl>
#undef SHOAL_BEHAVIOR
};

/// The fewest actors worth waking a thread for. It falls as neighbors outnumber actors.
std::size_t search_grain(std::size_t actors, std::size_t neighbors) {
  constexpr std::size_t kVectors = 32;
  return kWidestVector * std::clamp<std::size_t>(kVectors * actors / neighbors, 1, kVectors);
}

/// The fewest agents worth waking a thread for, when each may query the obstacles.
constexpr std::size_t kQueryGrain = 512;

bool needs_unsmoothed(const Model& model) {
  return model.needs_smoothing() &&
         std::ranges::any_of(model.behaviors, [](const Behavior& behavior) {
           return behavior.type->is_heading_rule;
         });
}

/// Each step sorts the agents, runs the planned passes and integrates.
class CpuBackend final : public Backend {
 public:
  CpuBackend(Simd simd, const Workers& workers) : simd_(simd), workers_(workers) {}

  void load(std::shared_ptr<const Model> model, State state) override {
    model_ = std::move(model);
    state_ = std::move(state);
    rules_ = std::make_unique<Rules>(*model_);
    census_ = census(state_, model_->species.size());
    fit_to_state();
  }

  std::optional<std::uint32_t> step(const Cue& cue) override {
    if (planned_for_ != cue.revision) plan(cue);
    sort();
    for (const Pass& pass : plan_.passes) run(pass, cue);
    return move(cue.set);
  }

  void exchange(std::span<const std::uint32_t> removed, const State& born) override {
    for (const SpeciesId species : erase(state_, removed)) --census_[species];
    for (const SpeciesId species : born.species) ++census_[species];
    append(state_, born);
    fit_to_state();
  }

  [[nodiscard]] const State& state() const override { return state_; }
  [[nodiscard]] std::string_view hardware() const override { return name_of(simd_); }
  [[nodiscard]] std::uint64_t pairs_examined() const override { return pairs_; }
  [[nodiscard]] std::uint64_t agent_steps() const override { return agent_steps_; }

  [[nodiscard]] std::size_t memory_per_agent(const Model& model) const override {
    const Census counts = expected_census(model);
    const Plan plan = make_plan(model.world, all_acts(model), counts);
    // The state and its scratch copy, plus a sorted copy for each search structure except the one
    // that sorts the state in place.
    std::vector<double> members;
    for (const IndexPlan& index : plan.indexes)
      members.push_back(population(index.members, counts));
    for (const SpeciesSet& tree : plan.trees) members.push_back(population(tree, counts));
    if (!members.empty()) members[plan.sorts_for_tree ? plan.indexes.size() : 0] = 0;
    const double copies =
        2 + std::accumulate(members.begin(), members.end(), 0.0) /
                static_cast<double>(std::max<std::int64_t>(model.most_agents(), 1));
    const std::size_t effects =
        (needs_unsmoothed(model) ? 2 : 1) * model.world.dimensions * sizeof(float) + 1;
    const std::size_t sorting = 2 * sizeof(std::uint32_t) + 2;
    const bool has_field =
        std::ranges::any_of(plan.passes, [](const Pass& pass) { return !pass.sources.empty(); });
    const std::size_t trees = (has_field ? 1 : 0) + (plan.trees.empty() ? 0 : 1);
    return static_cast<std::size_t>(copies * static_cast<double>(bytes_per_agent(model))) +
           effects + plan.indexes.size() * sorting +
           trees * FarField::bytes_per_agent(model.world.dimensions);
  }

 private:
  void fit_to_state() {
    spare_.dimensions = state_.dimensions;
    for_each_column(
        [](std::string_view, const auto& column, auto& spare) { spare.resize(column.size()); },
        state_, spare_);
    effects_.acceleration.resize(state_.size(), state_.dimensions);
    effects_.unsmoothed.resize(state_.size(), needs_unsmoothed(*model_) ? state_.dimensions : 0);
    effects_.bank.resize(state_.bank.size());
    effects_.marks.resize(state_.size());
    planned_for_.reset();
  }

  void plan(const Cue& cue) {
    plan_ = make_plan(model_->world, cue.acts, census_);
    indexes_.resize(plan_.indexes.size());
    for (std::size_t k = 0; k < indexes_.size(); ++k) {
      indexes_[k].assign(plan_.indexes[k].members,
                         RowGrid(model_->world, plan_.indexes[k].row_width));
    }
    trees_.resize(plan_.trees.size());
    planned_for_ = cue.revision;
  }

  void sort() {
    const std::size_t first_tree = plan_.sorts_for_tree ? 1 : 0;
    if (plan_.sorts_for_tree) {
      trees_[0].sort_in_place(plan_.trees[0], state_, spare_, workers_);
    } else if (!indexes_.empty()) {
      indexes_[0].sort_in_place(state_, spare_, workers_);
    }
    for (std::size_t k = 1 - first_tree; k < indexes_.size(); ++k) {
      indexes_[k].sort_copy(state_, workers_);
    }
    for (std::size_t k = first_tree; k < trees_.size(); ++k) {
      trees_[k].sort_copy(plan_.trees[k], state_, workers_);
    }
  }

  void run(const Pass& pass, const Cue& cue) {
    const Act& act = cue.acts[pass.act];
    const BehaviorType& type = *act.behavior->type;
    const LawKernels kernels = kKernels[index_of(type)](simd_, state_.dimensions, act.law->options);
    const bool is_apart = type.is_heading_rule && !effects_.unsmoothed.empty();
    Job job{.rules = *rules_,
            .set = cue.set,
            .act = act,
            .pass = pass,
            .state = state_,
            .effects = effects_,
            .total = is_apart ? effects_.unsmoothed : effects_.acceleration};
    const auto body = [&](Span span) { pairs_ += kernels.run(job, span); };
    if (!pass.sources.empty()) {
      pairs_ += far_field_.sum(kernels.field, *act.law, pass, state_, effects_.marks, workers_);
      job.field = &far_field_.field();
    }
    if (pass.reach == 0) {
      workers_.for_spans(state_.size(), act.law->points.empty() ? kLightGrain : kQueryGrain, body);
    } else if (pass.neighbors > 0) {
      job.actor_tree = &trees_[pass.actor_index];
      job.neighbor_tree = &trees_[pass.neighbor_index];
      job.find_nearest = nearest_kernel(simd_, state_.dimensions);
      const std::size_t actors = job.actor_tree->size();
      workers_.for_spans(actors, search_grain(actors, actors), body);
    } else {
      job.actors = &indexes_[pass.actor_index];
      job.neighbors = &indexes_[pass.neighbor_index];
      workers_.for_spans(job.actors->size(),
                         search_grain(job.actors->size(), job.neighbors->size()), body);
    }
  }

  std::optional<std::uint32_t> move(const SetView& set) {
    const bool has_obstacles = set.node_count > 0;
    const MoveKernel kernel = move_kernel(simd_, state_.dimensions, has_obstacles);
    std::mutex mutex;
    Casualties all;
    workers_.for_spans(state_.size(), has_obstacles ? kQueryGrain : kLightGrain, [&](Span span) {
      const Casualties some = kernel(*rules_, set, state_, effects_, spare_, span);
      if (some.dead.empty() && some.diverged.empty()) return;
      const std::scoped_lock lock(mutex);
      std::ranges::copy(some.dead, std::back_inserter(all.dead));
      std::ranges::copy(some.diverged, std::back_inserter(all.diverged));
    });
    if (!all.diverged.empty()) return std::ranges::min(all.diverged);

    for (Vectors State::*moved :
         {&State::position, &State::velocity, &State::heading, &State::smoothed}) {
      std::swap(state_.*moved, spare_.*moved);
    }
    state_.bank.swap(spare_.bank);
    workers_.for_spans(state_.pose[0].size(), kLightGrain, [&](Span span) {
      pose_kernel(simd_)(*rules_, spare_.velocity, state_, span);
    });
    ++state_.step;
    agent_steps_ += state_.size();
    std::ranges::sort(all.dead);
    if (!all.dead.empty()) exchange(all.dead, {});
    return std::nullopt;
  }

  Simd simd_;
  const Workers& workers_;
  std::shared_ptr<const Model> model_;
  std::unique_ptr<Rules> rules_;
  std::vector<std::size_t> census_;
  Plan plan_;
  std::optional<std::uint64_t> planned_for_;  ///< the StepInput revision that `plan_` was made for
  std::vector<Index> indexes_;
  std::vector<TreeIndex> trees_;
  FarField far_field_;
  State state_;
  State spare_;  ///< sorting and integration write here, then swap with `state_`
  Effects effects_;
  std::atomic<std::uint64_t> pairs_ = 0;
  std::uint64_t agent_steps_ = 0;
};

}  // namespace

Rules::Rules(const Model& model) : world(model.world), motion(model), poses(model) {
  const std::size_t fields = fields_of(MotionData::Law::Traits{}).size();
  traits = SpeciesTable(2 * fields, model.species.size());
  for (std::size_t k = 0; k < fields; ++k) {
    traits.fill(k, [&](std::size_t s) { return fields_of(motion.lowest[s])[k]; });
    traits.fill(fields + k, [&](std::size_t s) { return fields_of(motion.highest[s])[k]; });
  }
  const std::size_t gait_fields = fields_of(PoseData::Law::Gait{}).size();
  gaits = SpeciesTable(gait_fields, model.species.size());
  for (std::size_t k = 0; k < gait_fields; ++k) {
    gaits.fill(k, [&](std::size_t s) { return fields_of(poses.gaits[s])[k]; });
  }
}

std::unique_ptr<Backend> make_backend(Simd simd, const Workers& workers) {
  return std::make_unique<CpuBackend>(simd, workers);
}

}  // namespace shoal::core::cpu
