#pragma once

#include "core/base/parameters/parameter.hpp"

namespace shoal::core {

inline constexpr std::size_t kMaxAttributes = 16;

/// The schema of [[attribute]].
struct AttributeKeys : Schema {
  Key name = add({.name = "name",
                  .kinds = kName,
                  .default_text = "`attribute`, `attribute2`, ...",
                  .help = "Its name in code and in outputs: a letter, and then up to 30 letters, "
                          "digits and underscores."});
  Key initial = add({.name = "initial",
                     .kinds = kNumber | kRange,
                     .default_value = 0,
                     .help = "Its value in a new agent. Offspring take their parent's."});
  Key period = add({.name = "period",
                    .default_text = "none",
                    .bounds = kPositive,
                    .help = "The value wraps from here to 0, as an angle does. Its mean is "
                            "circular, and its colors are a wheel of hues."});
};

}  // namespace shoal::core
