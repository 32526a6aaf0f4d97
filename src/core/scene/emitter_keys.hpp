#pragma once

#include "core/scene/spawn_keys.hpp"

namespace shoal::core {

struct EmitterKeys : Schema {
  EmitterKeys() : Schema(Timeline::kKeyframed) {}

  Key name = add({.name = "name",
                  .forms = kName,
                  .fallback_in_words = "`emitter`, `emitter2`, ...",
                  .help = "What `--set` calls it."});
  Key species = add({.name = "species",
                     .forms = kNames,
                     .fallback_in_words = "the first",
                     .help = "What it makes. Several species, or kinds, take turns."});
  Key enabled =
      add({.name = "enabled", .forms = kFlag, .fallback = true, .help = "`false` turns it off."});
  Key rate = add({.name = "rate",
                  .fallback = 100,
                  .bounds = kNotNegative,
                  .unit = "1/s",
                  .help = "How many agents it makes in a second."});
  Key start = add({.name = "start",
                   .fallback_in_words = "always, the warm-up included",
                   .unit = "s",
                   .help = "When it begins to make them.",
                   .fixed = true});
  Key end = add({.name = "end",
                 .fallback_in_words = "never",
                 .unit = "s",
                 .help = "When it stops making them.",
                 .fixed = true});
  Key position = add({.name = "position",
                      .forms = kVector | kTarget,
                      .fallback_in_words = "the world's center",
                      .unit = "m",
                      .help = "The middle of its shape."});
  Key inherit = add({.name = "inherit",
                     .fallback = 0,
                     .help = "The share of its own velocity that it adds to each agent's."});
  SpawnKeys spawn{[this](Parameter key) { return add(std::move(key)); },
                  "`\"mesh\"` with a `file`, `\"ball\"` with a `radius`, `\"box\"` with a `size`, "
                  "`\"line\"` with a `length`, else `\"point\"`"};
};

}  // namespace shoal::core
