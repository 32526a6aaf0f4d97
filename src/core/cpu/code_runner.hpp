#pragma once

#include "core/cpu/kernels/kernel.hpp"

namespace shoal::core::cpu {

/// Runs the passes of the behaviors' programs, and owns what they hand to each other.
class CodeRunner {
 public:
  /// Calls a kernel on all the actors of a job's neighbor search.
  using Search =
      std::function<void(Job, const std::function<std::uint64_t(const Job&, IndexRange)>&)>;

  CodeRunner(Simd simd, const ThreadPool& workers) : simd_(simd), workers_(workers) {}

  /// Prepares the accumulators for the results of a step's code. The state must be sorted.
  void begin_step(const StepInput& input, const State& state, Accumulators& accumulators);
  void run(const Job& job, const Search& search);
  /// The lowest of this step.
  [[nodiscard]] std::optional<std::uint32_t> failed_check() const;
  /// Moves the attributes and the species that code has assigned into the state. Returns whether
  /// species may have changed.
  static bool commit(Accumulators& accumulators, State& state);

  /// The most that a model's programs need beside the state.
  static std::size_t bytes_per_agent(const Model& model);

 private:
  Simd simd_;
  const ThreadPool& workers_;
  Column<float> constants_;
  std::vector<Column<float>> temporaries_;
  std::atomic<std::uint32_t> failed_check_ = UINT32_MAX;
};

}  // namespace shoal::core::cpu
