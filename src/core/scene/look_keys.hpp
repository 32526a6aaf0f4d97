#pragma once

#include "core/scene/obstacle_keys.hpp"

namespace shoal::core {

enum class Style { kSky, kUnderwater, kDark };
enum class Quality { kFast, kBest };
enum class ColorBy { kSpecies, kSpeed, kHeading, kAttribute, kCyclicAttribute };

/// The schema of [camera].
struct CameraKeys : MovableKeys {
  CameraKeys()
      : MovableKeys("far enough to frame the agents",
                    "The position. With `motion`, it offsets the whole animation.") {}

  Key look_at = add({.name = "look_at",
                     .kinds = kVector | kText,
                     .default_text = "what it follows, else the agents",
                     .unit = "m",
                     .help = "What the camera aims at: a point, or the name of a target or a "
                             "species."});
  Key follow = add({.name = "follow",
                    .kinds = kFlag | kInteger | kText,
                    .default_value = false,
                    .bounds = {0, UINT32_MAX},
                    .help = "What the camera tracks: `true` for all agents, one agent's id, or "
                            "the name of a species or a target. It overrides `position`, "
                            "`motion`, and a `look_at` that is a point."});
  Key offset = add({.name = "offset",
                    .kinds = kVector,
                    .default_text = "far enough to frame it",
                    .unit = "m",
                    .help = "The position relative to what it follows. For one agent, +z is "
                            "ahead."});
  Key field_of_view = add({.name = "field_of_view",
                           .default_value = 40,
                           .default_text = "that of a glTF camera, else `40`",
                           .bounds = {0.1, 170},
                           .unit = "degrees",
                           .help = "The vertical field of view, in 3D."});
  Key zoom = add({.name = "zoom",
                  .default_value = 1,
                  .bounds = {1e-3, 1e6},
                  .help = "Magnifies the image without moving the camera."});
  Key orbit = add({.name = "orbit",
                   .default_value = 0,
                   .bounds = {-1e6, 1e6},
                   .unit = "degrees/s",
                   .help = "Circles the look-at point, counterclockwise as seen from above."});
  Key smoothing = add({.name = "smoothing",
                       .default_value = 0.6,
                       .bounds = kNotNegative,
                       .unit = "s",
                       .help = "Roughly how long the camera takes to catch up when agents turn.",
                       .fixed = true});
};

/// The schema of [look].
struct LookKeys : Schema {
  Key style = add({.name = "style",
                   .kinds = kChoice,
                   .choices = {"sky", "underwater", "dark"},
                   .default_text = "dark for dots or 2D, underwater for fish, else sky",
                   .help = "The environment and its lighting."});
  Key sky = add({.name = "sky",
                 .kinds = kFile | kFiles,
                 .default_text = "a procedural one",
                 .help = "An HDR, PNG or JPEG panorama, or the cube map faces +x, -x, +y, -y, "
                         "+z and -z."});
  Key sun = add({.name = "sun",
                 .kinds = kVector,
                 .default_text = "that of an HDR `sky`, else high on the left",
                 .help = "The direction to the sun. A low sun makes a sunset."});
  Key clouds = add({.name = "clouds",
                    .default_value = 0.45,
                    .bounds = kFraction,
                    .help = "The cloud cover of the procedural sky."});
  Key background = add({.name = "background",
                        .kinds = kColor,
                        .default_text = "set by the style",
                        .help = "The color of the sky overhead, the water or the dark backdrop."});
  Key visibility = add({.name = "visibility",
                        .default_text = "set by the style and world size",
                        .bounds = kPositive,
                        .unit = "m",
                        .help = "The distance at which fog reduces contrast to 5%."});
  Key floor = add({.name = "floor",
                   .kinds = kFlag | kNumber,
                   .default_text = "under a 3D world with walls, unless it is dark or has a "
                                   "`sky` or a plane",
                   .unit = "m",
                   .help = "Draws a ground plane at the bottom of the box, or at this height. "
                           "Agents do not collide with it."});
  Key floor_color = add({.name = "floor_color",
                         .kinds = kColor,
                         .default_text = "set by the style",
                         .help = "The color of the ground plane."});
  Key color_by = add({.name = "color_by",
                      .kinds = kChoice | kName,
                      .choices = {"species", "speed", "heading"},
                      .default_value = "species",
                      .help = "What the color of an agent shows. A name is that of an attribute."});
  Key color_range =
      add({.name = "color_range",
           .kinds = kRange,
           .default_text = "from the speed limits, or from each frame's agents",
           .help = "The speeds, or the values of an attribute, at the ends of the color scale."});
  Key trails = add({.name = "trails",
                    .kinds = kFlag | kNumber,
                    .default_value = false,
                    .bounds = kNotNegative,
                    .unit = "s",
                    .help = "Draws each agent's path over this much simulated time. `true` is "
                            "0.5."});
  Key glow = add({.name = "glow",
                  .default_text = "`1` in the dark style, else `0`",
                  .bounds = {0, 10},
                  .help = "The strength of the halo around a dot."});
  Key exposure = add({.name = "exposure",
                      .default_value = 0,
                      .bounds = {-20, 20},
                      .unit = "stops",
                      .help = "Each stop doubles the brightness."});
  Key quality = add({.name = "quality",
                     .kinds = kChoice,
                     .choices = {"fast", "best"},
                     .default_text = "`\"best\"` on a GPU, `\"fast\"` in software",
                     .help = "Antialiasing of obstacle edges: a post-process filter, or four "
                             "samples per pixel."});
  Key transparent = add({.name = "transparent",
                         .kinds = kFlag,
                         .default_value = false,
                         .help = "Makes the background of a PNG transparent. The lighting is "
                                 "unchanged."});
};

}  // namespace shoal::core
