#pragma once

#include "core/base/parameters/parameter.hpp"

namespace shoal::core {

struct SurfaceKeys : Schema {
  Key name = add({.name = "name",
                  .forms = kName,
                  .fallback_in_words = "`surface`, `surface2`, ...",
                  .help = "What `--set` and outputs call it."});
  Key species = add({.name = "species",
                     .forms = kNames,
                     .fallback_in_words = "all",
                     .help = "Whose agents it covers."});
  Key enabled =
      add({.name = "enabled", .forms = kFlag, .fallback = true, .help = "`false` turns it off."});
  Key merge = add({.name = "merge",
                   .forms = kFlag,
                   .fallback = false,
                   .help = "Makes one mesh for all its species, in place of one for each."});
  Key radius = add({.name = "radius",
                    .fallback_in_words = "each agent's own",
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "Of the ball round a lone agent."});
  Key blend = add({.name = "blend",
                   .fallback = 1,
                   .bounds = {0, 4},
                   .unit = "radii",
                   .help = "How far beyond its ball an agent is felt. More is smoother."});
  Key voxel_size = add({.name = "voxel_size",
                        .fallback_in_words = "a third of the radius",
                        .bounds = kPositive,
                        .unit = "m",
                        .help = "The spacing of the samples, and so roughly of the vertices."});
  Key gloss = add({.name = "gloss",
                   .fallback = 0.7,
                   .bounds = kFraction,
                   .help = "How much it shines in pictures."});
};

}  // namespace shoal::core
