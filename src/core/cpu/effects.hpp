#pragma once

#include <cstdint>

#include "core/model/state/state.hpp"

namespace shoal::core::cpu {

/// What the behaviors of a step add up, by place in the state. Moving the agents clears it.
struct Effects {
  Vectors acceleration;
  Vectors unsmoothed;  ///< that of heading rules. Empty unless it must be kept from smoothing
  Column<float> bank;
  Column<std::uint8_t> marks;

  static constexpr std::uint8_t kCoincides = 1;
  static constexpr std::uint8_t kKilled = 2;
};

}  // namespace shoal::core::cpu
