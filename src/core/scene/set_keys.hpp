#pragma once

#include "core/scene/placing_keys.hpp"

namespace shoal::core {

enum class Finish { kMatte, kRock, kWater, kHoldout, kHidden };

/// The keys of whatever stands somewhere, and may move.
struct MovingKeys : Schema {
  MovingKeys(std::string_view usual_position, std::string_view help)
      : Schema(Timeline::kKeyframed),
        position(add({.name = "position",
                      .forms = kVector,
                      .fallback_in_words = usual_position,
                      .unit = "m",
                      .help = help})) {}

  Key position;
  Key motion_file = add({.name = "motion.file",
                         .forms = kFile,
                         .fallback_in_words = "a mesh's own `file`",
                         .help = "A glTF file to take its motion from."});
  Key motion_node = add({.name = "motion.node",
                         .forms = kText,
                         .fallback_in_words = "none",
                         .help = "The node of that file that it moves with."});
  Key motion_clip = add({.name = "motion.clip",
                         .forms = kText,
                         .fallback_in_words = "the first that moves the node",
                         .help = "Which of the file's animations to play."});
  Key units = add(units_key());
  Key up = add(up_key());
};

/// The keys of a target, with which those of an obstacle start.
struct PropKeys : MovingKeys {
  PropKeys()
      : MovingKeys("the origin; for terrain, the world's center",
                   "Where it stands. With `motion`, this moves the whole motion.") {}

  Key name = add({.name = "name",
                  .forms = kName,
                  .fallback_in_words = "`target`, or an obstacle's shape",
                  .help = "What behaviors, `--set` and the library call it."});
};

struct ObstacleKeys : PropKeys {
  Key shape = add({.name = "shape",
                   .forms = kText,
                   .fallback_in_words = "`\"mesh\"` if it has a `file`, else `\"sphere\"`",
                   .help = "Which shape it is."});
  Key rotation = add(rotation_key());
  Key scale = add(scale_key());
  Key contains = add({.name = "contains",
                      .forms = kFlag,
                      .fallback_in_words = "`false`; for a mesh, whether it surrounds the spawn",
                      .help = "Agents start inside it, and are kept there."});
  Key enabled =
      add({.name = "enabled", .forms = kFlag, .fallback = true, .help = "`false` takes it away."});
  Key color = add({.name = "color",
                   .forms = kColor,
                   .fallback_in_words = "by its finish",
                   .help = "Its color in pictures."});
  Key finish = add({.name = "finish",
                    .forms = kWord,
                    .words = {"matte", "rock", "water", "holdout", "hidden"},
                    .fallback_in_words = "`\"rock\"` for terrain, else `\"matte\"`",
                    .help = "Its surface in pictures. A holdout hides agents, and shows the "
                            "background in their place."});

 protected:
  Key add_length(std::string called, Value fallback, std::string_view help) {
    return add({.name = std::move(called),
                .fallback = std::move(fallback),
                .bounds = kNotNegative,
                .unit = "m",
                .help = help});
  }
};

struct SphereKeys : ObstacleKeys {
  Key radius = add_length("radius", 1, "Of the sphere.");
};

struct BoxKeys : ObstacleKeys {
  Key size = add({.name = "size",
                  .forms = kNumber | kVector,
                  .fallback = 2,
                  .bounds = kNotNegative,
                  .unit = "m",
                  .help = "Its sides. One may be 0."});
};

struct CapsuleKeys : ObstacleKeys {
  Key radius = add_length("radius", 0.5, "Of its shaft and its ends.");
  Key length = add_length("length", 2, "Between the centers of its ends.");
};

struct TorusKeys : ObstacleKeys {
  Key radius = add_length("radius", 1, "Of the circle that runs through its tube.");
  Key thickness = add_length("thickness", 0.5, "The diameter of its tube.");
};

struct PlaneKeys : ObstacleKeys {
  Key size = add({.name = "size",
                  .forms = kNumber | kVector,
                  .fallback_in_words = "endless",
                  .bounds = kNotNegative,
                  .unit = "m",
                  .help = "Makes it a thin sheet, whose sides along x and z are the first and the "
                          "last number."});
};

struct MeshKeys : ObstacleKeys {
  Key file = add({.name = "file",
                  .forms = kFile,
                  .fallback_in_words = "required",
                  .help = "A glTF, GLB, OBJ, PLY, STL or FBX file, relative to the scene file."});
  Key node = add({.name = "node",
                  .forms = kNames,
                  .fallback_in_words = "the whole file",
                  .help = "Takes only these nodes of the file, and those below them."});
};

struct TerrainKeys : ObstacleKeys {
  Key size = add({.name = "size",
                  .forms = kNumber | kVector,
                  .fallback_in_words = "the world's",
                  .bounds = {.low = 1e-3},
                  .unit = "m",
                  .help = "The sides of the box that it fills.",
                  .fixed = true});
  Key seed = add({.name = "seed",
                  .forms = kInteger,
                  .fallback = 1,
                  .bounds = kSeed,
                  .help = "Picks the rock. The world's seed leaves it alone."});
  Key level = add({.name = "level",
                   .fallback = 0.3,
                   .bounds = kFraction,
                   .help = "The mean height of the ground, as a share of the box's.",
                   .fixed = true});
  Key relief = add({.name = "relief",
                    .fallback = 0.3,
                    .bounds = kFraction,
                    .help = "Roughly how far it rises and falls about that, as the same share.",
                    .fixed = true});
  Key feature_size = add({.name = "feature_size",
                          .fallback_in_words = "a quarter of its longest side",
                          .bounds = {.low = 1e-3},
                          .unit = "m",
                          .help = "Roughly the width of a hill.",
                          .fixed = true});
  Key caves = add({.name = "caves",
                   .fallback = 0.5,
                   .bounds = kFraction,
                   .help = "The width of its caves and arches. 0 leaves them out.",
                   .fixed = true});
  Key resolution = add({.name = "resolution",
                        .forms = kInteger,
                        .fallback = 96,
                        .bounds = {4, 512},
                        .help = "Cells along its longest side. Triangles grow as its square."});
};

}  // namespace shoal::core
