#pragma once

#include <cstdint>

#include "core/scene/spawn_keys.hpp"

namespace shoal::core {

/// Agents are counted and indexed in signed 32-bit lanes.
inline constexpr std::int64_t kMostAgents = 2'000'000'000;
/// A matrix between this many species has a million cells.
inline constexpr int kMostSpecies = 1024;

enum class Boundary { kWrap, kWalls, kOpen };
enum class FigureKind { kDot, kTriangle, kBird, kFish, kShark, kFile };

struct WorldKeys : Schema {
  Key dimensions = add({.name = "dimensions",
                        .forms = kInteger,
                        .fallback = 3,
                        .bounds = {2, 3},
                        .help = "2 uses x and y, and ignores any z. In 3D, y is up."});
  Key size = add({.name = "size",
                  .forms = kNumber | kVector,
                  .fallback = 20,
                  .bounds = kPositive,
                  .unit = "m",
                  .help = "The sides of the box."});
  Key center = add({.name = "center",
                    .forms = kVector,
                    .fallback = Value(Point(), 3),
                    .unit = "m",
                    .help = "The middle of the box."});
  Key boundary = add({.name = "boundary",
                      .forms = kWord,
                      .words = {"wrap", "walls", "open"},
                      .fallback = "walls",
                      .help = "In an open world, the box is only where agents start."});
  Key seed = add({.name = "seed",
                  .forms = kInteger,
                  .fallback = 1,
                  .bounds = kSeed,
                  .help = "The same scene and seed give the same take."});
  Key agents = add({.name = "agents.file",
                    .forms = kFile,
                    .fallback_in_words = "none",
                    .help = "A table (CSV), points (PLY or PRT) or a save of Tom Mohr's to start "
                            "from instead of spawning, relative to the scene file; `agents` is "
                            "short for this."});
  Key agents_units = add(of_agents(units_key(), "The unit of that file, by name or in meters."));
  Key agents_up = add(of_agents(up_key(), "The axis that points up in that file."));

 private:
  static Parameter of_agents(Parameter parameter, const char* help) {
    parameter.name.insert(0, "agents.");
    parameter.help = help;
    return parameter;
  }
};

struct TimeKeys : Schema {
  Key step = add({.name = "step",
                  .fallback = 1.0 / 120,
                  .fallback_in_words = "1/120",
                  .bounds = {1e-9, 1e6},
                  .unit = "s",
                  .help = "The fixed time step."});
  Key duration = add({.name = "duration",
                      .fallback = 10,
                      .bounds = kNotNegative,
                      .unit = "s",
                      .help = "The length of the take, rounded up to whole steps."});
  Key warmup = add({.name = "warmup",
                    .fallback = 0,
                    .bounds = kNotNegative,
                    .unit = "s",
                    .help = "Simulated before time 0 and frame 0."});
  Key fps = add({.name = "fps",
                 .fallback = 30,
                 .bounds = {1e-6, 1e6},
                 .unit = "1/s",
                 .help = "Frames in a second of output. It has no effect on the motion."});
  Key speed = add({.name = "speed",
                   .fallback = 1,
                   .bounds = kPositive,
                   .help = "Simulated seconds in a second of output."});
};

struct SpeciesKeys : Schema {
  Key name = add({.name = "name",
                  .forms = kName,
                  .fallback_in_words = "`agent`, `agent2`, ...",
                  .help = "What behaviors, `--set` and outputs call it."});
  Key count = add({.name = "count",
                   .forms = kInteger,
                   .fallback = 1000,
                   .bounds = {0, kMostAgents},
                   .help = "How many agents there are at the start."});
  Key kinds =
      add({.name = "kinds",
           .forms = kInteger,
           .fallback_in_words = "none",
           .bounds = {1, kMostSpecies},
           .help = "Shares the count among this many species: `fish1`, `fish2` and so on."});
  Key min_speed = add({.name = "min_speed",
                       .forms = kNumber | kRange,
                       .fallback = 0,
                       .bounds = kNotNegative,
                       .unit = "m/s",
                       .help = "An agent at rest sets off along its last heading."});
  Key max_speed = add({.name = "max_speed",
                       .forms = kNumber | kRange,
                       .fallback_in_words = "none",
                       .bounds = kNotNegative,
                       .unit = "m/s",
                       .help = "If both speeds are ranges, an agent has the same rank in each."});
  Key drag = add({.name = "drag",
                  .forms = kNumber | kRange,
                  .fallback = 0,
                  .bounds = kNotNegative,
                  .unit = "1/s",
                  .help = "To keep a fraction k of the speed every 1/60 s, use -60 ln k."});
  Key smoothing = add({.name = "smoothing",
                       .fallback = 0,
                       .bounds = kNotNegative,
                       .unit = "s",
                       .help = "Averages the acceleration over this time. 0.1 stops boids from "
                               "shivering."});
  Key radius = add({.name = "radius",
                    .forms = kNumber | kRange,
                    .fallback = 0.1,
                    .bounds = kNotNegative,
                    .unit = "m",
                    .help = "The body, which stays inside walls and clear of obstacles."});
  Key bounce = add({.name = "bounce",
                    .fallback = 0,
                    .bounds = kFraction,
                    .help = "The share of its speed into a surface that an agent gets back."});
  Key mass = add({.name = "mass",
                  .fallback = 1,
                  .bounds = kPositive,
                  .help = "What the push of `repel` is divided by."});
  Key density = add({.name = "density",
                     .fallback_in_words = "none",
                     .bounds = kPositive,
                     .help = "In place of `mass`: each agent's is this times its `radius` squared "
                             "in 2D, or cubed in 3D."});
  Key lifespan = add({.name = "lifespan",
                      .forms = kNumber | kRange,
                      .fallback_in_words = "none",
                      .bounds = kPositive,
                      .unit = "s",
                      .help = "An agent dies at this age."});
  Key shrink = add({.name = "shrink",
                    .forms = kFlag,
                    .fallback = false,
                    .help = "Its size in pictures and outputs falls to 0 over its `lifespan`."});
  Key color = add({.name = "color",
                   .forms = kColor,
                   .fallback_in_words = "a model file's own, else from a palette",
                   .help = "Its color in pictures, and in outputs that have one."});
  Key model = add({.name = "model.file",
                   .forms = kWord | kFile,
                   .words = {"dot", "triangle", "bird", "fish", "shark"},
                   .fallback = "dot",
                   .help = "What it looks like; `model` is short for this. All but dots have an "
                           "orientation and a phase."});
  Key model_length = add({.name = "model.length",
                          .fallback_in_words = "twice its `radius`",
                          .bounds = kPositive,
                          .unit = "m",
                          .help = "From nose to tail, or across a dot."});
  Key model_clip = add({.name = "model.clip",
                        .forms = kText,
                        .fallback_in_words = "one named for swimming or flying, else the first",
                        .help = "The file's animation, played once in each `stride`. `\"\"` is "
                                "none."});
  Key model_forward = add_axis("model.forward", "`\"z\"`, unless its shape says x",
                               "The axis of the file that its nose points along.");
  Key model_up = add_axis("model.up", "what the file says, else `\"y\"`",
                          "The axis of the file that its back faces.");
  Key model_wiggle = add({.name = "model.wiggle",
                          .fallback_in_words = "`0.1` with no clip, else `0`",
                          .bounds = kFraction,
                          .help = "Makes a file's model swim: the sweep of its tail to each side, "
                                  "as a share of its length."});
  Key banking =
      add({.name = "banking",
           .fallback = 1,
           .bounds = {-100, 100},
           .help = "How far it leans into a turn. 1 is as a bird must, and 0 not at all."});
  Key stride = add({.name = "stride",
                    .fallback_in_words = "three times `model.length`",
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "How far it moves in one beat of its wings or tail."});
  Key spawn_center = add({.name = "spawn.center",
                          .forms = kVector,
                          .fallback_in_words = "the world's",
                          .unit = "m",
                          .help = "The middle of the shape."});
  SpawnKeys spawn{[this](Parameter key) {
                    key.name = "spawn." + key.name;
                    return add(std::move(key));
                  },
                  "`\"mesh\"` with a `file`, else `\"box\"`"};

 private:
  Key add_axis(std::string called, std::string_view fallback, std::string_view help) {
    return add({.name = std::move(called),
                .forms = kWord,
                .words = {"x", "y", "z", "-x", "-y", "-z", "+x", "+y", "+z"},
                .fallback_in_words = fallback,
                .help = help});
  }
};

}  // namespace shoal::core
