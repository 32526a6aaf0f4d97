#include "backends/cpu/cpu.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "backends/cpu/kernel.hpp"

namespace shoal::core::cpu {

#define SHOAL_BEHAVIOR(name) LawKernel name##_kernel(Simd simd, int dimensions, int options);
#include "behaviors/list.inl"
#undef SHOAL_BEHAVIOR

namespace {

constexpr std::array kKernels = {
#define SHOAL_BEHAVIOR(name) name##_kernel,
#include "behaviors/list.inl"
#undef SHOAL_BEHAVIOR
};

/// Enough actors to be worth waking a thread for. Each does more work among more neighbours.
std::size_t search_grain(const Index& actors, const Index& neighbors) {
  constexpr std::size_t kVectors = 32;
  return kWidestVector *
         std::clamp<std::size_t>(kVectors * actors.size() / neighbors.size(), 1, kVectors);
}

class CpuBackend final : public Backend {
 public:
  CpuBackend(Simd simd, const Workers& workers) : simd_(simd), workers_(workers) {}

  void load(std::shared_ptr<const Model> model, State state) override {
    model_ = std::move(model);
    state_ = std::move(state);
    spare_ = state_;
    effects_ = {.coincides = Column<std::uint8_t>(state_.size())};
    effects_.acceleration.resize(state_.size(), state_.dimensions);
    rules_ = std::make_unique<Rules>(*model_);
    plan_ = make_plan(*model_, census(state_, model_->species.size()));
    indexes_.clear();
    for (const IndexPlan& index : plan_.indexes) {
      indexes_.emplace_back(index.members, RowGrid(model_->world, index.row_width));
    }
  }

  std::optional<std::uint32_t> step() override {
    if (!indexes_.empty()) indexes_[0].sort_in_place(state_, spare_, workers_);
    for (std::size_t k = 1; k < indexes_.size(); ++k) indexes_[k].sort_copy(state_, workers_);
    for (const Pass& pass : plan_.passes) run(pass);
    return move();
  }

  [[nodiscard]] const State& state() const override { return state_; }
  [[nodiscard]] std::string_view hardware() const override { return name_of(simd_); }
  [[nodiscard]] std::uint64_t pairs_examined() const override { return pairs_; }

  [[nodiscard]] std::size_t memory_per_agent(const Model& model) const override {
    std::vector<std::size_t> counts;
    for (const Species& species : model.species) counts.push_back(species.count);
    const std::vector<IndexPlan> indexes = make_plan(model, counts).indexes;
    double copies = 2;  // the state and the spare, then the members of each further index
    for (std::size_t k = 1; k < indexes.size(); ++k) {
      copies += population(indexes[k].members, counts) / static_cast<double>(model.agent_count());
    }
    const std::size_t effects = model.world.dimensions * sizeof(float) + 1;
    const std::size_t sorting = 2 * sizeof(std::uint32_t) + 2;
    return static_cast<std::size_t>(copies * static_cast<double>(bytes_per_agent(model))) +
           effects + indexes.size() * sorting;
  }

 private:
  void run(const Pass& pass) {
    const Behavior& behavior = *pass.behavior;
    const LawKernel kernel =
        kKernels[index_of(*behavior.type)](simd_, state_.dimensions, behavior.law.options);
    Job job{*rules_, pass, state_, nullptr, nullptr, effects_};
    const auto body = [&](Span span) { pairs_ += kernel(job, span); };
    if (behavior.type->kind == LawKind::kAlone) {
      workers_.for_spans(state_.size(), kLightGrain, body);
      return;
    }
    job.actors = &indexes_[pass.actor_index];
    job.neighbors = &indexes_[pass.neighbor_index];
    workers_.for_spans(job.actors->size(), search_grain(*job.actors, *job.neighbors), body);
  }

  std::optional<std::uint32_t> move() {
    const MoveKernel kernel = move_kernel(simd_, state_.dimensions);
    std::mutex mutex;
    std::optional<std::uint32_t> diverged;
    workers_.for_spans(state_.size(), kLightGrain, [&](Span span) {
      if (const std::optional<std::uint32_t> id = kernel(*rules_, state_, effects_, spare_, span)) {
        const std::scoped_lock lock(mutex);
        diverged = std::min(*id, diverged.value_or(*id));
      }
    });
    if (diverged) return diverged;

    for (Vectors State::*moved :
         {&State::position, &State::velocity, &State::heading, &State::smoothed}) {
      std::swap(state_.*moved, spare_.*moved);
    }
    ++state_.step;
    return std::nullopt;
  }

  Simd simd_;
  const Workers& workers_;
  std::shared_ptr<const Model> model_;
  std::unique_ptr<Rules> rules_;
  Plan plan_;
  std::vector<Index> indexes_;
  State state_;
  State spare_;  ///< sorting and moving write here, and then swap
  Effects effects_;
  std::atomic<std::uint64_t> pairs_ = 0;
};

}  // namespace

Rules::Rules(const Model& model) : world(model.world), motion(model) {
  const std::size_t fields = fields_of(MotionData::Law::Traits{}).size();
  traits = SpeciesTable(2 * fields, model.species.size());
  for (std::size_t k = 0; k < fields; ++k) {
    traits.fill(k, [&](std::size_t s) { return fields_of(motion.lowest[s])[k]; });
    traits.fill(fields + k, [&](std::size_t s) { return fields_of(motion.highest[s])[k]; });
  }
}

std::unique_ptr<Backend> make_backend(Simd simd, const Workers& workers) {
  return std::make_unique<CpuBackend>(simd, workers);
}

}  // namespace shoal::core::cpu
