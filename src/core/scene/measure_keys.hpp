#pragma once

#include "core/base/parameters/parameter.hpp"

namespace shoal::core {

struct MeasureKeys : Schema {
  Key species = add(
      {.name = "species", .forms = kNames, .fallback_in_words = "all", .help = "Who is measured."});
  Key link_distance = add({.name = "link_distance",
                           .fallback_in_words = "4 times each frame's `nearest_distance`",
                           .bounds = kPositive,
                           .unit = "m",
                           .help = "Agents that are nearer than this belong to one group."});
};

}  // namespace shoal::core
