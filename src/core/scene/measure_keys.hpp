#pragma once

#include "core/base/parameters/parameter.hpp"

namespace shoal::core {

/// The schema of [measure].
struct MeasureKeys : Schema {
  Key species = add({.name = "species",
                     .kinds = kNames,
                     .default_text = "all",
                     .help = "The species to measure."});
  Key link_distance = add({.name = "link_distance",
                           .default_text = "4 times each frame's `nearest_distance`",
                           .bounds = kPositive,
                           .unit = "m",
                           .help = "Agents closer than this belong to the same group."});
};

}  // namespace shoal::core
