#pragma once

#include "core/scene/spawn_keys.hpp"

namespace shoal::core {

/// The schema of [[emitter]].
struct EmitterKeys : Schema {
  EmitterKeys() : Schema(Timeline::kKeyframed) {}

  Key name = add({.name = "name",
                  .kinds = kName,
                  .default_text = "`emitter`, `emitter2`, ...",
                  .help = "Its name in `--set`."});
  Key species = add({.name = "species",
                     .kinds = kNames,
                     .default_text = "the first",
                     .help = "The species to emit. Several species, or kinds, are emitted in "
                             "turn."});
  Key enabled = add(
      {.name = "enabled", .kinds = kFlag, .default_value = true, .help = "`false` turns it off."});
  Key rate = add({.name = "rate",
                  .default_value = 100,
                  .bounds = kNotNegative,
                  .unit = "1/s",
                  .help = "Agents emitted per second."});
  Key start = add({.name = "start",
                   .default_text = "always, the warm-up included",
                   .unit = "s",
                   .help = "When emission starts.",
                   .fixed = true});
  Key end = add({.name = "end",
                 .default_text = "never",
                 .unit = "s",
                 .help = "When emission stops.",
                 .fixed = true});
  Key position = add({.name = "position",
                      .kinds = kVector | kTarget,
                      .default_text = "the world's center; for a `file`, the origin",
                      .unit = "m",
                      .help = "The center of the spawn shape."});
  Key inherit = add({.name = "inherit",
                     .default_value = 0,
                     .help = "The fraction of the emitter's velocity that each agent inherits."});
  SpawnKeys spawn{[this](Parameter key) { return add(std::move(key)); },
                  "`\"mesh\"` with a `file`, `\"ball\"` with a `radius`, `\"box\"` with a `size`, "
                  "`\"line\"` with a `length`, else `\"point\"`"};
};

}  // namespace shoal::core
