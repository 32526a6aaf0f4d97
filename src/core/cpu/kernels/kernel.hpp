#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numbers>
#include <optional>
#include <span>
#include <vector>

#include "core/cpu/effects.hpp"
#include "core/cpu/far_field.hpp"
#include "core/cpu/search/index.hpp"
#include "core/cpu/plan.hpp"
#include "core/cpu/simd.hpp"
#include "core/cpu/species_table.hpp"
#include "core/cpu/search/tree_index.hpp"
#include "core/model/motion.hpp"
#include "core/model/pose.hpp"

/// The interface between the back end and its SIMD kernels.
namespace shoal::core::cpu {

/// The widest SIMD vector. Kernels are called on ranges that start at a multiple of it.
inline constexpr std::size_t kWidestVector = 16;

/// The model's constants, laid out for the kernels.
struct Rules {
  explicit Rules(const Model& model);

  World world;
  MotionData motion;
  /// A row for each field of the minimum AgentParams, then one for each field of the maximum.
  SpeciesTable traits;
  PoseData poses;
  SpeciesTable gaits;
};

/// The k nearest neighbors of one vector of actors.
struct Nearest {
  struct Choice {
    std::uint32_t place;  ///< into the neighbors' tree
    std::uint32_t lanes;  ///< a bit for each actor that has it among its nearest
  };

  Span group;                       ///< the actors
  std::span<const Choice> choices;  ///< sorted by index
  std::uint32_t coinciding = 0;     ///< a bit for each actor that coincides with a neighbor
  bool folds = false;               ///< whether an entry may lie across a periodic boundary
};

struct Job;

/// Calls `visit` for each vector of actors in a range. Returns the number of pairs examined.
using NearestKernel = std::uint64_t (*)(const Job& job, Span span,
                                        const std::function<void(const Nearest&)>& use);

NearestKernel nearest_kernel(Simd simd, int dimensions);

/// The arguments of one pass of a law.
struct Job {
  const Rules& rules;
  const SetView& set;
  const Act& act;
  const Pass& pass;
  const State& state;
  const Index* actors;  ///< these two are null except in a radius search
  const Index* neighbors;
  const TreeIndex* actor_tree;  ///< these three are null except in a k-nearest search
  const TreeIndex* neighbor_tree;
  NearestKernel find_nearest;
  const Vectors* field;  ///< the summed long-range field, indexed like the state; or null
  Effects& effects;
  Vectors& total;  ///< the accumulator that receives the acceleration
};

/// Runs a law on a range of actors. Returns the number of pairs examined.
using LawKernel = std::uint64_t (*)(const Job& job, Span span);

struct LawKernels {
  LawKernel run;
  FieldKernels field{};  ///< null except for a long-range law
};

/// The ids of the agents that died or diverged in a step.
struct Casualties {
  std::vector<std::uint32_t> dead;
  std::vector<std::uint32_t> diverged;
};

/// Integrates a range of agents over one step, into the vector columns of `next`.
using MoveKernel = Casualties (*)(const Rules& rules, const SetView& set, const State& state,
                                  Effects& effects, State& next, Span span);

MoveKernel move_kernel(Simd simd, int dimensions, bool has_obstacles);

/// Updates the poses of a range of agents that have just moved, given their previous velocities.
using PoseKernel = void (*)(const Rules& rules, const Vectors& earlier, State& state, Span span);

PoseKernel pose_kernel(Simd simd);

}  // namespace shoal::core::cpu
