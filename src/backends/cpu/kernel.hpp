#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <span>
#include <vector>

#include "backends/cpu/index.hpp"
#include "backends/cpu/plan.hpp"
#include "backends/cpu/simd.hpp"
#include "backends/cpu/species_table.hpp"
#include "model/motion.hpp"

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
};

/// What the behaviours of a step add up, by place in the state. Moving the agents clears it.
struct Effects {
  Vectors acceleration;
  Column<std::uint8_t> coincides;
};

struct Job {
  const Rules& rules;
  const Pass& pass;
  const State& state;
  const Index* actors;  ///< these two are null for a law that needs no search
  const Index* neighbors;
  Effects& effects;
};

/// Runs a law on a span of the actors, and returns how many pairs it examined.
using LawKernel = std::uint64_t (*)(const Job& job, Span span);

/// Moves a span of agents into the vectors of `next`, and returns the lowest id that diverged.
using MoveKernel = std::optional<std::uint32_t> (*)(const Rules& rules, const State& state,
                                                    Effects& effects, State& next, Span span);

MoveKernel move_kernel(Simd simd, int dimensions);

}  // namespace shoal::core::cpu
