#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <numbers>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

#include "core/cpu/accumulators.hpp"
#include "core/cpu/far_field.hpp"
#include "core/cpu/half_shell.hpp"
#include "core/cpu/search/cell_list.hpp"
#include "core/cpu/search/knn_query.hpp"
#include "core/cpu/search/row_windows.hpp"
#include "core/cpu/search_plan.hpp"
#include "core/cpu/simd.hpp"
#include "core/cpu/species_table.hpp"
#include "core/geometry/collision_world.hpp"
#include "core/geometry/surface_queries.hpp"
#include "core/model/step/locomotion.hpp"
#include "core/model/step/motion_data.hpp"
#include "core/model/step/pose_data.hpp"

/// The interface between the back end and its SIMD kernels.
namespace shoal::core::cpu {

/// The widest SIMD vector. Kernels are called on ranges that start at a multiple of it.
inline constexpr std::size_t kMaxLanes = 16;

/// The model's constants, laid out for the kernels.
struct KernelConstants {
  KernelConstants(const Model& model, const SpeciesData& species);

  World world;
  MotionData motion;
  /// A row for each field of the minimum AgentParams, then one for each field of the maximum.
  SpeciesTable agent_params;
  bool params_vary = false;  ///< from one agent to another
  PoseData poses;
  SpeciesTable gaits;
};

/// The arguments of one pass of a law.
struct Job {
  const KernelConstants& constants;
  const CollisionWorldView& collision_world;
  const ActiveBehavior& active;
  const Pass& pass;
  const State& state;
  const CellList* actors;  ///< these two are null except in a radius search
  const CellList* neighbors;
  const KnnQuery* knn;  ///< these two are null except in a k-nearest search
  KnnKernel find_knn;
  const VectorColumn* field;  ///< if the pairs are already summed; indexed like the state
  Accumulators& accumulators;
  VectorColumn& total;            ///< the accumulator that receives the acceleration
  const float* weights;           ///< these two are indexed like the state, and null without `when`
  const float* neighbor_weights;  ///< for a response

  /// Whether `when` turns off the neighbor `j` of a search with these `state_indices`.
  [[nodiscard]] bool ignores(const std::uint32_t* state_indices, std::size_t j) const {
    return neighbor_weights != nullptr &&
           neighbor_weights[state_indices != nullptr ? state_indices[j] : j] < 0.5F;
  }
};

/// Runs a law on a range of actors. Returns the number of pairs examined.
using LawKernel = std::uint64_t (*)(const Job& job, IndexRange range);

/// See `HalfShellSum::Task`.
using HalfShellKernel = std::uint64_t (*)(const Job& job, IndexRange range, PartialField& result);

struct LawKernels {
  LawKernel run;
  HalfShellKernel half_shell = nullptr;  ///< null except for a central force
  LongRangeKernels long_range{};         ///< null except for a long-range law
};

/// The arguments of one pass of a behavior's program.
struct CodeJob {
  const Job& job;
  const language::Pass& pass;
  const float* constants;                   ///< padded, as a `Column` is
  std::vector<Column<float>>& temporaries;  ///< indexed like the state
  std::atomic<std::uint32_t>& failed_check;
};

/// Runs an agent pass on a range of the state, or a pair pass on a range of actors. Returns the
/// number of pairs examined.
using CodeKernel = std::uint64_t (*)(const CodeJob& job, IndexRange range);
CodeKernel code_kernel(Simd simd, int dimensions, bool is_over_pairs);

/// The ids of the agents that died, diverged or were pinched by obstacles in a step.
struct StepResult {
  std::vector<std::uint32_t> dead;
  std::vector<std::uint32_t> diverged;
  std::vector<std::uint32_t> pinched;
  std::vector<std::uint32_t> touched;
  std::vector<std::uint32_t> parents;  ///< as indices
};

/// Integrates a range of agents over one step, into the vector columns of `next`.
using IntegrateKernel = StepResult (*)(const KernelConstants& constants, const StepInput& input,
                                       const State& state, Accumulators& accumulators, State& next,
                                       IndexRange range);

/// `is_guided` is for a model with any guidance or locomotion.
IntegrateKernel integrate_kernel(Simd simd, int dimensions, bool has_obstacles, bool is_guided);

/// Updates the poses of a range of agents that have just moved, given their previous velocities.
using PoseKernel = void (*)(const KernelConstants& constants, const VectorColumn& previous,
                            State& state, IndexRange range);

PoseKernel pose_kernel(Simd simd);

}  // namespace shoal::core::cpu
