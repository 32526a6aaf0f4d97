#pragma once

#include "core/behaviors/behavior.hpp"

namespace shoal::core {

struct CustomKeys : PairKeys {
  CustomKeys() {
    allow_user_keys({.name = "parameters.NAME",
                     .kinds = kNumber | kVector | kMatrix,
                     .default_text = "none",
                     .help = "A value that the code reads by this name. `{ by_species = [...] }` "
                             "gives each species a number of its own."});
  }

  Key radius = add({.name = "radius",
                    .default_text = "none: every pair counts",
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "Reductions cover the neighbors that are nearer than this."});
  Key code = add({.name = "code",
                  .kinds = kCode,
                  .default_value = "",
                  .help = "The statements that each agent runs in each step."});
};

BehaviorType custom_behavior_type();

}  // namespace shoal::core
