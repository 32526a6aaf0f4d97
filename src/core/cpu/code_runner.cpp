#include "core/cpu/code_runner.hpp"

namespace shoal::core::cpu {
namespace {

/// The fewest agents worth waking a thread for.
constexpr std::size_t kCodeGrain = 2048;

template <class T>
void copy_if_assigned(const Column<T>& from, bool is_assigned, Column<T>& to) {
  to.resize(is_assigned ? from.size() : 0);
  std::copy_n(from.data(), to.size(), to.data());
}

}  // namespace

void CodeRunner::begin_step(const StepInput& input, const State& state,
                            Accumulators& accumulators) {
  using language::Target;
  failed_check_ = UINT32_MAX;
  accumulators.weights.resize(input.writes(Target::kWeight) ? state.size() : 0);
  copy_if_assigned(state.species, input.writes(Target::kSpecies), accumulators.species);
  std::array<bool, kMaxAttributes> is_assigned{};
  for (const ActiveBehavior& active : input.behaviors) {
    if (!active.behavior->program) continue;
    for (const language::Output& output : active.behavior->program->passes.back().outputs) {
      if (output.target == Target::kAttribute) is_assigned[output.index] = true;
    }
  }
  for (std::size_t k = 0; k < kMaxAttributes; ++k)
    copy_if_assigned(state.attributes[k], is_assigned[k], accumulators.attributes[k]);
}

void CodeRunner::run(const Job& job, const Search& search) {
  const language::Program& program = *job.active.behavior->program;
  constants_.resize(job.active.law->code_constants.size());
  std::ranges::copy(job.active.law->code_constants, constants_.begin());
  temporaries_.resize(std::max<std::size_t>(temporaries_.size(), program.temporaries));
  for (int k = 0; k < program.temporaries; ++k) temporaries_[k].resize(job.state.size());

  for (const language::Pass& pass : program.passes) {
    const CodeKernel kernel = code_kernel(simd_, job.state.dimensions, pass.is_over_pairs());
    const auto body = [&](const Job& searching, IndexRange range) {
      return kernel({searching, pass, constants_.data(), temporaries_, failed_check_}, range);
    };
    if (!pass.is_over_pairs()) {
      workers_.for_ranges(job.state.size(), kCodeGrain,
                          [&](IndexRange range) { body(job, range); });
    } else if (job.pass.search_radius > 0) {
      search(job, body);
    } else {
      for (const language::Reduction& reduction : pass.reductions)
        std::ranges::fill(temporaries_[reduction.temporary], 0.0F);
    }
  }
}

std::optional<std::uint32_t> CodeRunner::failed_check() const {
  return failed_check_ == UINT32_MAX ? std::nullopt : std::optional(failed_check_.load());
}

bool CodeRunner::commit(Accumulators& accumulators, State& state) {
  for (std::size_t k = 0; k < kMaxAttributes; ++k) {
    if (!accumulators.attributes[k].empty()) state.attributes[k].swap(accumulators.attributes[k]);
  }
  if (accumulators.species.empty()) return false;
  state.species.swap(accumulators.species);
  return !std::ranges::equal(state.species, accumulators.species);
}

std::size_t CodeRunner::bytes_per_agent(const Model& model) {
  std::size_t columns = 0;
  for (const Behavior& behavior : model.behaviors) {
    constexpr std::size_t kOtherResults = 5;  // a weight, a species and a velocity
    if (behavior.program)
      columns = std::max(columns,
                         behavior.program->temporaries + model.attributes.size() + kOtherResults);
  }
  return columns * sizeof(float);
}

}  // namespace shoal::core::cpu
