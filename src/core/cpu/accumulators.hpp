#pragma once

#include <cstdint>

#include "core/model/state/state.hpp"

namespace shoal::core::cpu {

/// Per-agent sums over the behaviors of a step, indexed like the state. Integration clears them.
struct Accumulators {
  VectorColumn acceleration;
  VectorColumn unsmoothed;  ///< from heading rules; empty unless it must bypass smoothing
  /// In a step in which one heading rule may replace another, the result of the last that acts. It
  /// is an acceleration or, with `kSetsVelocity`, a velocity.
  VectorColumn heading_rule;
  Column<float> bank;
  StateColumn<Float4> progress;  ///< written, not summed, and cleared before each step
  /// The fields of `Guidance`. Those that no law gives are empty.
  std::array<Column<float>, kGuidanceFields> guidance;
  Column<std::uint8_t> flags;

  Column<float> weights;  ///< from the last `when` of a built-in behavior
  /// If code assigns them, these start each step as the state's own, and replace those after it.
  Column<SpeciesId> species;
  std::array<Column<float>, kMaxAttributes> attributes;

  static constexpr std::uint8_t kCoincident = 1;
  static constexpr std::uint8_t kKilled = 2;
  static constexpr std::uint8_t kSetsVelocity = 4;
  static constexpr std::uint8_t kReproduces = 8;
};

}  // namespace shoal::core::cpu
