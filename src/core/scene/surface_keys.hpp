#pragma once

#include "core/base/parameters/parameter.hpp"

namespace shoal::core {

/// The schema of [[surface]].
struct SurfaceKeys : Schema {
  Key name = add({.name = "name",
                  .forms = kName,
                  .fallback_in_words = "`surface`, `surface2`, ...",
                  .help = "Its name in `--set` and outputs."});
  Key species = add({.name = "species",
                     .forms = kNames,
                     .fallback_in_words = "all",
                     .help = "The species that the isosurface covers."});
  Key enabled =
      add({.name = "enabled", .forms = kFlag, .fallback = true, .help = "`false` turns it off."});
  Key merge = add({.name = "merge",
                   .forms = kFlag,
                   .fallback = false,
                   .help = "Makes one mesh for all its species, instead of one for each."});
  Key radius = add({.name = "radius",
                    .fallback_in_words = "each agent's own",
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "The radius of the metaball around an isolated agent."});
  Key blend = add({.name = "blend",
                   .fallback = 1,
                   .bounds = {0, 4},
                   .unit = "radii",
                   .help = "How far an agent's field extends beyond its radius. Higher is "
                           "smoother."});
  Key voxel_size = add({.name = "voxel_size",
                        .fallback_in_words = "a third of the radius",
                        .bounds = kPositive,
                        .unit = "m",
                        .help = "The spacing of the sampling grid, and so roughly of the "
                                "vertices."});
  Key gloss = add({.name = "gloss",
                   .fallback = 0.7,
                   .bounds = kFraction,
                   .help = "The glossiness in images."});
};

}  // namespace shoal::core
