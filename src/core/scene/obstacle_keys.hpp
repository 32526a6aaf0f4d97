#pragma once

#include "core/geometry/transform_keys.hpp"
#include "core/scene/motion_keys.hpp"

namespace shoal::core {

enum class Finish { kMatte, kRock, kWater, kHoldout, kHidden };

/// The keys of anything that has a position and can be animated.
struct MovableKeys : Schema {
  MovableKeys(std::string_view default_position, std::string_view help)
      : Schema(Timeline::kKeyframed),
        position(add({.name = "position",
                      .kinds = kVector,
                      .default_text = default_position,
                      .unit = "m",
                      .help = help})) {}

  Key position;
  MotionKeys motion{[this](Parameter key) { return add(std::move(key)); }, "a mesh's own `file`"};
  Key units = add(units_key());
  Key up = add(up_key());
};

/// The schema of [[target]], and the base of an obstacle's.
struct TargetKeys : MovableKeys {
  TargetKeys()
      : MovableKeys("the origin; for terrain, the world's center",
                    "The position. With `motion`, it offsets the whole animation.") {}

  Key name = add({.name = "name",
                  .kinds = kName,
                  .default_text = "`target`, or an obstacle's shape",
                  .help = "Its name in behaviors, `--set` and the library."});
};

/// The keys that every [[obstacle]] has. Each shape adds its own below.
struct ObstacleKeys : TargetKeys {
  Key shape = add({.name = "shape",
                   .kinds = kText,
                   .default_text = "`\"mesh\"` if it has a `file`, else `\"sphere\"`",
                   .help = "One of the shapes below."});
  Key rotation = add(rotation_key());
  Key scale = add(scale_key());
  Key contains = add({.name = "contains",
                      .kinds = kFlag,
                      .default_text = "`false`; for a mesh, whether it surrounds the spawn",
                      .help = "Makes it a container: agents start inside it and stay there."});
  Key enabled = add(
      {.name = "enabled", .kinds = kFlag, .default_value = true, .help = "`false` removes it."});
  Key color = add({.name = "color",
                   .kinds = kColor,
                   .default_text = "a mesh file's own, else set by its finish",
                   .help = "Its color in images."});
  Key finish = add({.name = "finish",
                    .kinds = kChoice,
                    .choices = {"matte", "rock", "water", "holdout", "hidden"},
                    .default_text = "`\"rock\"` for terrain, else `\"matte\"`",
                    .help = "Its material in images. A holdout hides agents and shows the "
                            "background in their place."});
  Key growth = add({.name = "growth",
                    .default_value = 1,
                    .bounds = {0, 10},
                    .help = "The density of coral and kelp on rock under water. They are only "
                            "drawn, and agents pass through them.",
                    .fixed = true});

 protected:
  Key add_length(std::string key_name, Value fallback, std::string_view help) {
    return add({.name = std::move(key_name),
                .default_value = std::move(fallback),
                .bounds = kNotNegative,
                .unit = "m",
                .help = help});
  }
};

struct SphereKeys : ObstacleKeys {
  Key radius = add_length("radius", 1, "The radius of the sphere.");
};

struct BoxKeys : ObstacleKeys {
  Key size = add({.name = "size",
                  .kinds = kNumber | kVector,
                  .default_value = 2,
                  .bounds = kNotNegative,
                  .unit = "m",
                  .help = "The side lengths. One may be 0."});
};

struct CapsuleKeys : ObstacleKeys {
  Key radius = add_length("radius", 0.5, "The radius of the shaft and the caps.");
  Key length = add_length("length", 2, "The distance between the centers of the caps.");
};

struct TorusKeys : ObstacleKeys {
  Key radius = add_length("radius", 1, "The major radius, to the center of the tube.");
  Key thickness = add_length("thickness", 0.5, "The diameter of the tube.");
};

struct PlaneKeys : ObstacleKeys {
  Key size = add({.name = "size",
                  .kinds = kNumber | kVector,
                  .default_text = "infinite",
                  .bounds = kNotNegative,
                  .unit = "m",
                  .help = "Makes it a finite thin sheet. The first and last numbers are its "
                          "sides along x and z."});
};

struct MeshKeys : ObstacleKeys {
  Key file = add({.name = "file",
                  .kinds = kFile,
                  .default_text = "required",
                  .help = "A glTF, GLB, OBJ, PLY, STL or FBX file, relative to the scene file."});
  Key node = add({.name = "node",
                  .kinds = kNames,
                  .default_text = "the whole file",
                  .help = "Loads only these nodes of the file, and their descendants."});
};

struct TerrainKeys : ObstacleKeys {
  Key size = add({.name = "size",
                  .kinds = kNumber | kVector,
                  .default_text = "the world's",
                  .bounds = {.low = 1e-3},
                  .unit = "m",
                  .help = "The side lengths of the box that it fills.",
                  .fixed = true});
  Key seed = add({.name = "seed",
                  .kinds = kInteger,
                  .default_value = 1,
                  .bounds = kSeed,
                  .help = "Seeds the noise, independently of the world's seed."});
  Key level = add({.name = "level",
                   .default_value = 0.3,
                   .bounds = kFraction,
                   .help = "The mean ground height, as a fraction of the box's height.",
                   .fixed = true});
  Key relief = add({.name = "relief",
                    .default_value = 0.3,
                    .bounds = kFraction,
                    .help = "Roughly how far the ground rises and falls, as a fraction of the "
                            "box's height.",
                    .fixed = true});
  Key feature_size = add({.name = "feature_size",
                          .default_text = "a quarter of its longest side",
                          .bounds = {.low = 1e-3},
                          .unit = "m",
                          .help = "Roughly the width of a hill.",
                          .fixed = true});
  Key caves = add({.name = "caves",
                   .default_value = 0.5,
                   .bounds = kFraction,
                   .help = "The width of caves and arches. 0 disables them.",
                   .fixed = true});
  Key resolution = add({.name = "resolution",
                        .kinds = kInteger,
                        .default_value = 96,
                        .bounds = {4, 512},
                        .help = "Grid cells along the longest side. The triangle count grows "
                                "as its square."});
};

}  // namespace shoal::core
