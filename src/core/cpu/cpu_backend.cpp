#include "core/cpu/cpu_backend.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>

#include "core/cpu/code_runner.hpp"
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
  return kMaxLanes * std::clamp<std::size_t>(kVectors * actors / neighbors, 1, kVectors);
}

/// The fewest agents worth waking a thread for, when each may query the obstacles.
constexpr std::size_t kCollisionGrain = 512;

bool needs_unsmoothed(const Model& model) {
  return model.needs_smoothing() &&
         std::ranges::any_of(model.behaviors, [](const Behavior& behavior) {
           return behavior.type->is_heading_rule;
         });
}

/// A cell list needs a `RowTable` if there are many rows for each agent. It has up to four slots
/// for each occupied row, and is filled from lists that may be half empty.
double expected_row_table_bytes(const CellListPlan& list, const World& world,
                                const SpeciesCounts& counts) {
  const double members = population(list.members, counts);
  double rows = 1;
  for (int axis = 1; axis < world.dimensions; ++axis) rows *= world.size[axis] / list.row_width + 1;
  if (list.may_widen) rows = std::min(rows, members / 2);
  return 16 * rows < members ? 0 : 6 * sizeof(RowTable::Entry) * std::min(rows, members);
}

/// Each step sorts the agents, runs the planned passes and integrates.
class CpuBackend final : public Backend {
 public:
  CpuBackend(Simd simd, const ThreadPool& workers) : simd_(simd), workers_(workers) {}

  void load(std::shared_ptr<const Model> model, State state) override {
    model_ = std::move(model);
    state_ = std::move(state);
    constants_ = std::make_unique<KernelConstants>(*model_, SpeciesData(*model_));
    guidance_fields_ = model_->guidance_fields();
    species_counts_ = count_by_species(state_, model_->species.size());
    resize_buffers();
  }

  std::optional<StepFailure> step(const StepInput& input) override {
    if (plan_revision_ != input.revision) update_plan(input);
    if (input.species) constants_ = std::make_unique<KernelConstants>(*model_, *input.species);
    sort_agents();
    for (Column<float>& slot : accumulators_.progress) std::ranges::fill(slot, 0.0F);
    code_.begin_step(input, state_, accumulators_);
    run_passes(input);
    if (input.forces) add_forces(*input.forces);
    StepResult result = integrate(input);
    if (const auto check = code_.failed_check()) return StepFailure{.check = check};
    if (!result.diverged.empty()) return StepFailure{std::ranges::min(result.diverged)};
    commit(std::move(result));
    return std::nullopt;
  }

  void apply_changes(std::span<const std::uint32_t> removed, const State& born) override {
    for (const SpeciesId species : erase(state_, removed)) --species_counts_[species];
    for (const SpeciesId species : born.species) ++species_counts_[species];
    append(state_, born);
    resize_buffers();
  }

  [[nodiscard]] Contacts contacts() override { return contacts_; }
  [[nodiscard]] State parents() override { return std::exchange(parents_, {}); }
  [[nodiscard]] const State& state() const override { return state_; }
  [[nodiscard]] std::string_view hardware() const override { return name_of(simd_); }
  [[nodiscard]] std::uint64_t pairs_examined() const override { return pairs_; }
  [[nodiscard]] std::uint64_t agent_steps() const override { return agent_steps_; }

  [[nodiscard]] std::size_t memory_per_agent(const Model& model) const override {
    const SpeciesCounts counts = expected_counts(model);
    const Plan plan = make_plan(model.world, activate_all(model), counts);
    // The state and its scratch copy, plus a sorted copy for each search structure except the one
    // that sorts the state in place.
    std::vector<double> members;
    for (const CellListPlan& list : plan.cell_lists)
      members.push_back(population(list.members, counts));
    for (const SpeciesMask& tree : plan.trees) members.push_back(population(tree, counts));
    if (!members.empty()) members[plan.sorts_for_tree ? plan.cell_lists.size() : 0] = 0;
    const auto agents = static_cast<double>(std::max<std::int64_t>(model.peak_agents(), 1));
    const double copies = 2 + std::accumulate(members.begin(), members.end(), 0.0) / agents;
    const bool has_half_shell = std::ranges::any_of(plan.passes, &Pass::is_half_shell);
    const std::size_t accumulator_bytes =
        (1 + (needs_unsmoothed(model) ? 1 : 0) + (has_half_shell ? 1 : 0)) *
            model.world.dimensions * sizeof(float) +
        std::popcount(model.guidance_fields()) * sizeof(float) + 1;
    const std::size_t sort_bytes = 2 * sizeof(std::uint32_t) + 2;
    double row_table_bytes = 0;
    for (const CellListPlan& list : plan.cell_lists)
      row_table_bytes += expected_row_table_bytes(list, model.world, counts);
    const bool has_field =
        std::ranges::any_of(plan.passes, [](const Pass& pass) { return !pass.sources.empty(); });
    const std::size_t trees = (has_field ? 1 : 0) + (plan.trees.empty() ? 0 : 1);
    return static_cast<std::size_t>(copies * static_cast<double>(bytes_per_agent(model)) +
                                    row_table_bytes / agents) +
           CodeRunner::bytes_per_agent(model) + accumulator_bytes +
           plan.cell_lists.size() * sort_bytes +
           trees * FarField::bytes_per_agent(model.world.dimensions);
  }

 private:
  void resize_buffers() {
    scratch_.dimensions = state_.dimensions;
    for_each_array(
        [](const ArrayInfo&, const auto& column, auto& scratch) { scratch.resize(column.size()); },
        state_, scratch_);
    accumulators_.acceleration.resize(state_.size(), state_.dimensions);
    accumulators_.unsmoothed.resize(state_.size(),
                                    needs_unsmoothed(*model_) ? state_.dimensions : 0);
    const bool overrides = std::ranges::any_of(model_->behaviors, &Behavior::overrides_heading);
    accumulators_.heading_rule.resize(state_.size(), overrides ? state_.dimensions : 0);
    accumulators_.bank.resize(state_.bank.size());
    for (Column<float>& slot : accumulators_.progress) slot.resize(state_.progress[0].size());
    for (std::size_t k = 0; k < kGuidanceFields; ++k)
      accumulators_.guidance[k].resize((guidance_fields_ >> k & 1U) != 0 ? state_.size() : 0);
    accumulators_.flags.resize(state_.size());
    plan_revision_.reset();
  }

  void update_plan(const StepInput& input) {
    plan_ = make_plan(model_->world, input.behaviors, species_counts_);
    cell_lists_.resize(plan_.cell_lists.size());
    for (std::size_t k = 0; k < cell_lists_.size(); ++k) {
      const CellListPlan& list = plan_.cell_lists[k];
      cell_lists_[k].assign(list.members,
                            {model_->world, list.row_width,
                             list.may_widen ? population(list.members, species_counts_) : 0});
    }
    trees_.resize(plan_.trees.size());
    plan_revision_ = input.revision;
  }

  void sort_agents() {
    const std::size_t first_tree = plan_.sorts_for_tree ? 1 : 0;
    if (plan_.sorts_for_tree) {
      trees_[0].sort_in_place(plan_.trees[0], state_, scratch_, workers_);
    } else if (!cell_lists_.empty()) {
      cell_lists_[0].sort_in_place(state_, scratch_, workers_);
    }
    for (std::size_t k = 1 - first_tree; k < cell_lists_.size(); ++k) {
      cell_lists_[k].sort_copy(state_, workers_);
    }
    for (std::size_t k = first_tree; k < trees_.size(); ++k) {
      trees_[k].sort_copy(plan_.trees[k], state_, workers_);
    }
  }

  /// The choice depends on the active behaviors alone, as it sets the order of summation.
  VectorColumn& total_for(const Behavior& behavior, const StepInput& input) {
    if (!behavior.type->is_heading_rule) return accumulators_.acceleration;
    const auto overrides = [](const ActiveBehavior& a) { return a.behavior->overrides_heading(); };
    if (std::ranges::any_of(input.behaviors, overrides)) return accumulators_.heading_rule;
    return accumulators_.unsmoothed.empty() ? accumulators_.acceleration : accumulators_.unsmoothed;
  }

  void run_passes(const StepInput& input) {
    const Behavior* previous = nullptr;
    for (const Pass& pass : plan_.passes) {
      const ActiveBehavior& active = input.behaviors[pass.behavior_index];
      const Behavior& behavior = *active.behavior;
      Job job{.constants = *constants_,
              .collision_world = input.collision_world,
              .active = active,
              .pass = pass,
              .state = state_,
              .accumulators = accumulators_,
              .total = total_for(behavior, input)};
      if (behavior.is_weighted)
        (behavior.is_response ? job.neighbor_weights : job.weights) = accumulators_.weights.data();
      if (std::exchange(previous, &behavior) != &behavior && behavior.program)
        code_.run(job, std::bind_front(&CpuBackend::search, this));
      if (behavior.type->kind != LawKind::kCode) run_law(job);
    }
  }

  void run_law(Job job) {
    const Pass& pass = job.pass;
    const LawData& law = *job.active.law;
    const LawKernels kernels =
        kKernels[index_of(*job.active.behavior->type)](simd_, state_.dimensions, law.options);
    if (!pass.sources.empty()) {
      pairs_ +=
          far_field_.sum(kernels.long_range, law, pass, state_, accumulators_.flags, workers_);
      job.field = &far_field_.field();
    } else if (pass.is_half_shell) {
      job.actors = job.neighbors = &cell_lists_[pass.actor_index];
      pairs_ += half_shell_.sum(*job.actors, state_.size(),
                                std::bind_front(kernels.half_shell, std::cref(job)), workers_);
      job.actors = job.neighbors = nullptr;
      job.field = &half_shell_.field();
    } else if (pass.search_radius > 0) {
      return search(job, kernels.run);
    }
    workers_.for_ranges(
        state_.size(),
        law.points.empty() && !law.searches_surfaces() ? kLightGrain : kCollisionGrain,
        [&](IndexRange range) { pairs_ += kernels.run(job, range); });
  }

  void search(Job job, const std::function<std::uint64_t(const Job&, IndexRange)>& kernel) {
    const Pass& pass = job.pass;
    const auto body = [&](IndexRange range) { pairs_ += kernel(job, range); };
    if (pass.knn_count == 0) {
      job.actors = &cell_lists_[pass.actor_index];
      job.neighbors = &cell_lists_[pass.neighbor_index];
      return workers_.for_ranges(job.actors->size(),
                                 search_grain(job.actors->size(), job.neighbors->size()), body);
    }
    const KnnQuery query{.actors = trees_[pass.actor_index],
                         .neighbors = trees_[pass.neighbor_index],
                         .world = constants_->world,
                         .count = pass.knn_count,
                         .radius_squared = pass.radius_squared,
                         .view_threshold = static_cast<float>(job.active.law->view_threshold)};
    job.knn = &query;
    job.find_knn = knn_kernel(simd_, state_.dimensions);
    workers_.for_ranges(query.actors.size(), search_grain(query.actors.size(), query.actors.size()),
                        body);
  }

  void add_forces(const ExternalForces& forces) {
    const bool is_smoothed = !state_.smoothed.empty();
    if (is_smoothed) accumulators_.unsmoothed.resize(state_.size(), state_.dimensions);
    VectorColumn& total = is_smoothed ? accumulators_.unsmoothed : accumulators_.acceleration;
    workers_.for_each(state_.size(), kLightGrain, [&](std::size_t i) {
      total.set(i, total.get(i) + to_vec3d(forces.of(state_.id[i])));
    });
  }

  /// Writes only the scratch state, so that a step that fails changes nothing.
  StepResult integrate(const StepInput& input) {
    const bool has_obstacles = input.collision_world.node_count > 0;
    const IntegrateKernel kernel = integrate_kernel(simd_, state_.dimensions, has_obstacles,
                                                    guidance_fields_ != 0 || input.locomotion);
    std::mutex mutex;
    StepResult merged;
    workers_.for_ranges(
        state_.size(), has_obstacles ? kCollisionGrain : kLightGrain, [&](IndexRange range) {
          const StepResult result =
              kernel(*constants_, input, state_, accumulators_, scratch_, range);
          for (const auto list : {&StepResult::dead, &StepResult::diverged, &StepResult::pinched,
                                  &StepResult::touched, &StepResult::parents}) {
            if ((result.*list).empty()) continue;
            const std::scoped_lock lock(mutex);
            std::ranges::copy(result.*list, std::back_inserter(merged.*list));
          }
        });
    return merged;
  }

  void commit(StepResult merged) {
    for (VectorColumn State::*moved :
         {&State::position, &State::velocity, &State::heading, &State::smoothed, &State::image,
          &State::anchor, &State::normal}) {
      std::swap(state_.*moved, scratch_.*moved);
    }
    for (Column<float> State::*moved :
         {&State::bank, &State::state, &State::alarm, &State::stopping, &State::support,
          &State::timer, &State::height}) {
      (state_.*moved).swap(scratch_.*moved);
    }
    std::swap(state_.progress, accumulators_.progress);
    if (CodeRunner::commit(accumulators_, state_)) {
      species_counts_ = count_by_species(state_, model_->species.size());
      plan_revision_.reset();
    }
    contacts_ = {std::move(merged.pinched), std::move(merged.touched)};
    workers_.for_ranges(state_.phase.size(), kLightGrain, [&](IndexRange range) {
      pose_kernel(simd_)(*constants_, scratch_.velocity, state_, range);
    });
    ++state_.step;
    agent_steps_ += state_.size();
    if (!merged.parents.empty()) parents_ = subset_of(state_, merged.parents);
    std::ranges::sort(merged.dead);
    if (!merged.dead.empty()) apply_changes(merged.dead, {});
  }

  Simd simd_;
  const ThreadPool& workers_;
  std::shared_ptr<const Model> model_;
  std::unique_ptr<KernelConstants> constants_;
  unsigned guidance_fields_ = 0;
  std::vector<std::size_t> species_counts_;
  Plan plan_;
  std::optional<std::uint64_t>
      plan_revision_;  ///< the StepInput revision that `plan_` was made for
  std::vector<CellList> cell_lists_;
  std::vector<KnnTree> trees_;
  FarField far_field_;
  HalfShellSum half_shell_;
  CodeRunner code_{simd_, workers_};
  State state_;
  State scratch_;  ///< sorting and integration write here, then swap with `state_`
  Accumulators accumulators_;
  Contacts contacts_;
  State parents_;
  std::atomic<std::uint64_t> pairs_ = 0;
  std::uint64_t agent_steps_ = 0;
};

}  // namespace

KernelConstants::KernelConstants(const Model& model, const SpeciesData& species)
    : world(model.world), motion(species.motion), poses(species.poses) {
  const std::size_t fields = flatten_fields(MotionData::Law::AgentParams{}).size();
  agent_params = SpeciesTable(2 * fields, model.species.size());
  for (std::size_t k = 0; k < fields; ++k) {
    agent_params.fill(k, [&](std::size_t s) { return flatten_fields(motion.min_params[s])[k]; });
    agent_params.fill(fields + k,
                      [&](std::size_t s) { return flatten_fields(motion.max_params[s])[k]; });
    params_vary = params_vary || motion.has_ranges || !agent_params.is_uniform(k);
  }
  const std::size_t gait_fields = flatten_fields(PoseData::Law::Gait{}).size();
  gaits = SpeciesTable(gait_fields, model.species.size());
  for (std::size_t k = 0; k < gait_fields; ++k) {
    gaits.fill(k, [&](std::size_t s) { return flatten_fields(poses.gaits[s])[k]; });
  }
}

std::unique_ptr<Backend> make_backend(Simd simd, const ThreadPool& workers) {
  return std::make_unique<CpuBackend>(simd, workers);
}

}  // namespace shoal::core::cpu
