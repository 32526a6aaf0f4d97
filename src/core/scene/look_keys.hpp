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
  Key shutter = add({.name = "shutter",
                     .default_text = "`180` if any agent has a model, but at most 1/48 s; else `0`",
                     .bounds = {0, 3600},
                     .unit = "degrees",
                     .help = "Motion blur: how long the shutter is open, where 360 is a whole "
                             "frame. 0 turns it off."});
  Key focus = add({.name = "focus",
                   .kinds = kNumber | kFlag | kText,
                   .default_text = "the point that it looks at",
                   .bounds = kNotNegative,
                   .unit = "m",
                   .help = "What is sharp, in 3D: a distance, `true` for all agents, a species, a "
                           "target, or an agent's id in quotes. 0 makes everything sharp."});
  Key aperture = add({.name = "aperture",
                      .default_text = "`2.8` with a `focus` or when it follows one model, else `0`",
                      .bounds = {0, 128},
                      .help = "Depth of field: the f-number of a full-frame camera. A lower one "
                              "blurs more, but 0 turns it off."});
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
  Key sky_rotation = add({.name = "sky_rotation",
                          .default_value = 0,
                          .bounds = {-360, 360},
                          .unit = "degrees",
                          .help = "Turns the `sky` counterclockwise, as seen from above. At 0, a "
                                  "panorama faces as it does in Blender."});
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
  Key bloom = add({.name = "bloom",
                   .default_text = "`0.3` under a sky or water, but `0` for compositing",
                   .bounds = {0, 4},
                   .help = "How much highlights glow. 0 turns it off."});
  Key contrast = add({.name = "contrast",
                      .default_text = "`0.35` under a sky or water, but `0` for compositing",
                      .bounds = {-1, 1},
                      .help = "Deepens shadows and lifts highlights. 0 turns it off."});
  Key silver = add_underwater("silver", 4, "How brightly the scales of fish flash as they turn.");
  Key shade = add_underwater("shade", 4, "How much agents shade each other and the ground.");
  Key specks = add_underwater("specks", 10,
                              "The density of drifting specks. For compositing, the default is 0.");
  Key ripples =
      add_underwater("ripples", 4, "The strength of the surface overhead, at the top of the box.");
  Key highlight = add({.name = "highlight",
                       .kinds = kInteger,
                       .default_text = "none",
                       .bounds = {0, UINT32_MAX},
                       .help = "Draws what the agent with this id sees, and what steers it."});
  Key edges = add({.name = "edges",
                   .kinds = kFlag,
                   .default_value = false,
                   .help = "Draws the edges of the world's box."});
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

 private:
  Key add_underwater(std::string key_name, double most, std::string_view help) {
    return add({.name = std::move(key_name),
                .default_text = "`1` under water, where alone it acts",
                .bounds = {0, most},
                .help = help});
  }
};

}  // namespace shoal::core
