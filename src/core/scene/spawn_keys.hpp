#pragma once

#include <functional>
#include <string_view>

#include "core/geometry/transform_keys.hpp"

namespace shoal::core {

enum class SpawnShape { kBox, kBall, kShell, kRing, kLine, kSpiral, kPoint, kMesh };

/// The spawn shape and initial velocity: the keys of a species' `spawn`, and of an emitter.
struct SpawnKeys {
  std::function<Key(Parameter)> add;
  std::string_view default_shape;

  Key shape =
      add({.name = "shape",
           .kinds = kChoice,
           .choices = {"box", "ball", "shell", "ring", "line", "spiral", "point", "mesh"},
           .default_text = default_shape,
           .help = "Where agents appear. A spiral spaces a species evenly, over a disc in 2D "
                   "and a sphere in 3D."});
  Key size = add({.name = "size",
                  .kinds = kNumber | kVector,
                  .default_text = "the world's",
                  .bounds = kNotNegative,
                  .unit = "m",
                  .help = "The side lengths of a box."});
  Key radius = add({.name = "radius",
                    .default_text = "a quarter of the world's shortest side",
                    .bounds = kNotNegative,
                    .unit = "m",
                    .help = "The radius of a ball, shell, ring or spiral."});
  Key thickness = add({.name = "thickness",
                       .default_value = 0,
                       .bounds = kNotNegative,
                       .unit = "m",
                       .help = "The thickness of a shell, of a mesh's surface, or of the tube "
                               "around a ring or line."});
  Key length = add({.name = "length",
                    .default_text = "half the world's shortest side",
                    .bounds = kNotNegative,
                    .unit = "m",
                    .help = "The length of a line."});
  Key axis = add({.name = "axis",
                  .kinds = kVector,
                  .default_text = "x for a line, y for a ring",
                  .help = "The direction of a line, or the axis of a ring in 3D."});
  Key file = add({.name = "file",
                  .kinds = kFile,
                  .default_text = "none",
                  .help = "A mesh file. Agents appear uniformly over its surface."});
  Key units = add(units_key());
  Key up = add(up_key());
  Key rotation = add(rotation_key());
  Key scale = add(scale_key());
  Key speed = add({.name = "speed",
                   .kinds = kNumber | kRange,
                   .default_text = "midway between the limits, or 0 with no maximum",
                   .bounds = kNotNegative,
                   .unit = "m/s",
                   .help = "The initial speed."});
  Key direction = add({.name = "direction",
                       .kinds = kVector | kChoice,
                       .choices = {"random", "outward"},
                       .default_value = "random",
                       .help = "The initial heading. Outward is away from the center, or along "
                               "a mesh's normal."});
  Key spread = add({.name = "spread",
                    .default_value = 0,
                    .bounds = {0, 360},
                    .unit = "degrees",
                    .help = "The full angle of the cone of initial headings around `direction`."});
};

}  // namespace shoal::core
