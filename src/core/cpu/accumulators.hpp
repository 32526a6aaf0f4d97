#pragma once

#include <cstdint>

#include "core/model/state/state.hpp"

namespace shoal::core::cpu {

/// Per-agent sums over the behaviors of a step, indexed like the state. Integration clears them.
struct Accumulators {
  VectorColumn acceleration;
  VectorColumn unsmoothed;  ///< from heading rules; empty unless it must bypass smoothing
  Column<float> bank;
  StateColumn<Float4> progress;  ///< written, not summed, and cleared before each step
  Column<std::uint8_t> flags;

  static constexpr std::uint8_t kCoincident = 1;
  static constexpr std::uint8_t kKilled = 2;
};

}  // namespace shoal::core::cpu
