#pragma once

#include "core/behaviors/placement_keys.hpp"
#include "core/behaviors/steering.hpp"

namespace shoal::core {

struct FormKeys : PlacementKeys<SteeringKeys<BehaviorKeys>> {
  Key text = add({.name = "text",
                  .kinds = kText,
                  .default_text = "none",
                  .help = "Lettering, centered and facing +z. It may have several lines."});
  Key file = add({.name = "file",
                  .kinds = kFile,
                  .default_text = "none",
                  .help = "A mesh to cover evenly, or a CSV, PLY, PRT or GSD file of points."});
  Key on =
      add({.name = "on",
           .kinds = kObstacles,
           .default_text = "none",
           .help = "Obstacles to cover, from a body's radius away. The points move with them."});
  Key height = add({.name = "height",
                    .default_text = "what fills most of the world",
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "The height of a capital letter."});
  Key thickness = add({.name = "thickness",
                       .default_value = 0.16,
                       .bounds = kFraction,
                       .help = "The width of a letter's strokes, over `height`.",
                       .fixed = true});
  Key depth = add({.name = "depth",
                   .default_value = 0,
                   .bounds = {0, 100},
                   .help = "The depth of the lettering in 3D, over `height`.",
                   .fixed = true});
  Key weight = add({.name = "weight",
                    .default_value = 1,
                    .bounds = kFraction,
                    .help = "Its share of the steering. The other behaviors have the rest."});
};

}  // namespace shoal::core
