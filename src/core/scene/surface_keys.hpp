#pragma once

#include "core/base/parameters/parameter.hpp"

namespace shoal::core {

/// The schema of [[surface]].
struct SurfaceKeys : Schema {
  Key name = add({.name = "name",
                  .kinds = kName,
                  .default_text = "`surface`, `surface2`, ...",
                  .help = "Its name in `--set` and outputs."});
  Key species = add({.name = "species",
                     .kinds = kNames,
                     .default_text = "all",
                     .help = "The species that the isosurface covers."});
  Key enabled = add(
      {.name = "enabled", .kinds = kFlag, .default_value = true, .help = "`false` turns it off."});
  Key merge = add({.name = "merge",
                   .kinds = kFlag,
                   .default_value = false,
                   .help = "Makes one mesh for all its species, instead of one for each."});
  Key radius = add({.name = "radius",
                    .default_text = "each agent's own",
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "The radius of the metaball around an isolated agent."});
  Key blend = add({.name = "blend",
                   .default_value = 1,
                   .bounds = {0, 4},
                   .unit = "radii",
                   .help = "How far an agent's field extends beyond its radius. Higher is "
                           "smoother."});
  Key voxel_size = add({.name = "voxel_size",
                        .default_text = "a third of the radius",
                        .bounds = kPositive,
                        .unit = "m",
                        .help = "The spacing of the sampling grid, and so roughly of the "
                                "vertices."});
  Key gloss = add({.name = "gloss",
                   .default_value = 0.7,
                   .bounds = kFraction,
                   .help = "The glossiness in images."});
};

}  // namespace shoal::core
