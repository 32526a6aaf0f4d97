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

/// What the back end and its vector kernels share.
namespace shoal::core::cpu {

/// Each kernel is called on spans that start at a multiple of the widest vector.
inline constexpr std::size_t kWidestVector = 16;

/// What every kernel may read of the model.
struct Rules {
  explicit Rules(const Model& model);

  World world;
  MotionData motion;
  /// A row for each field of the lowest traits, then one for each of the highest.
  SpeciesTable traits;
  PoseData poses;
  SpeciesTable gaits;
};

/// The nearest neighbors of one vector of actors.
struct Nearest {
  struct Choice {
    std::uint32_t place;  ///< in the neighbors' tree
    std::uint32_t lanes;  ///< a bit for each actor that has it among its nearest
  };

  Span group;                       ///< the actors
  std::span<const Choice> choices;  ///< in the order of their places
  std::uint32_t coinciding = 0;     ///< a bit for each actor that lies on a neighbor
  bool folds = false;               ///< whether any choice may lie across a wrap
};

struct Job;

/// Hands `use` each vector of a span of actors in turn, and returns how many pairs it examined.
using NearestKernel = std::uint64_t (*)(const Job& job, Span span,
                                        const std::function<void(const Nearest&)>& use);

NearestKernel nearest_kernel(Simd simd, int dimensions);

struct Job {
  const Rules& rules;
  const SetView& set;
  const Act& act;
  const Pass& pass;
  const State& state;
  const Index* actors;  ///< these two are null unless it searches within a radius
  const Index* neighbors;
  const TreeIndex* actor_tree;  ///< and these three unless it searches for the nearest
  const TreeIndex* neighbor_tree;
  NearestKernel find_nearest;
  const Vectors* field;  ///< by place, if the law's far field has been summed
  Effects& effects;
  Vectors& total;  ///< which of the effects its acceleration adds to
};

/// Runs a law on a span of the actors, and returns how many pairs it examined.
using LawKernel = std::uint64_t (*)(const Job& job, Span span);

struct LawKernels {
  LawKernel run;
  FieldKernels field{};  ///< null unless it is a law of the far field
};

/// The ids of the agents that a step is the end of.
struct Casualties {
  std::vector<std::uint32_t> dead;
  std::vector<std::uint32_t> diverged;
};

/// Moves a span of agents into the vectors of `next`.
using MoveKernel = Casualties (*)(const Rules& rules, const SetView& set, const State& state,
                                  Effects& effects, State& next, Span span);

MoveKernel move_kernel(Simd simd, int dimensions, bool has_obstacles);

/// Updates the poses of a span of agents that have just moved, from these velocities.
using PoseKernel = void (*)(const Rules& rules, const Vectors& earlier, State& state, Span span);

PoseKernel pose_kernel(Simd simd);

}  // namespace shoal::core::cpu
