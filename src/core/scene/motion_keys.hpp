#pragma once

#include <array>
#include <functional>

#include "core/base/parameters/parameter.hpp"

namespace shoal::core {

/// The keys that take a node's animation from a file.
struct MotionKeys {
  std::function<Key(Parameter)> add;
  std::string_view default_file;

  Key file = add({.name = "motion.file",
                  .kinds = kFile,
                  .default_text = default_file,
                  .help = "A glTF file that supplies the animation."});
  Key node = add({.name = "motion.node",
                  .kinds = kText,
                  .default_text = "none",
                  .help = "The node of that file to move with."});
  Key clip = add({.name = "motion.clip",
                  .kinds = kText,
                  .default_text = "the first that moves the node",
                  .help = "The animation clip to play."});
  Key start = add({.name = "motion.start",
                   .default_value = 0,
                   .unit = "s",
                   .help = "The time on that file's clock that plays at time 0.",
                   .fixed = true});

  [[nodiscard]] std::array<Key, 4> all() const { return {file, node, clip, start}; }
};

}  // namespace shoal::core
