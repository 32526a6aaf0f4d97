#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/scene/motion_keys.hpp"
#include "core/scene/spawn_keys.hpp"

namespace shoal::core {

/// Agents are counted and indexed in signed 32-bit lanes.
inline constexpr std::int64_t kMaxAgents = 2'000'000'000;
/// A matrix between this many species has a million cells.
inline constexpr int kMaxSpecies = 1024;

enum class Boundary { kWrap, kWalls, kOpen };
enum class MeshKind { kDot, kTriangle, kBird, kFish, kShark, kBeetle, kFile };

/// What an agent's model plays.
enum ClipKind : std::size_t { kFlyClip, kGlideClip, kRestClip, kWalkClip, kClipKinds };

/// The schema of [world].
struct WorldKeys : Schema {
  Key dimensions = add({.name = "dimensions",
                        .kinds = kInteger,
                        .default_value = 3,
                        .bounds = {2, 3},
                        .help = "2 uses x and y, and ignores any z. In 3D, y is up."});
  Key size = add({.name = "size",
                  .kinds = kNumber | kVector,
                  .default_value = 20,
                  .bounds = kPositive,
                  .unit = "m",
                  .help = "The side lengths of the box."});
  Key center = add({.name = "center",
                    .kinds = kVector,
                    .default_value = Value(Vec3d(), 3),
                    .unit = "m",
                    .help = "The center of the box."});
  Key boundary = add({.name = "boundary",
                      .kinds = kChoice,
                      .choices = {"wrap", "walls", "open"},
                      .default_value = "walls",
                      .help = "What happens at the edges. In an open world, the box only sets "
                              "where agents start."});
  Key unwrap = add({.name = "unwrap",
                    .kinds = kFlag,
                    .default_text = "`true` with custom code or a GSD output",
                    .help = "In a wrapping world, counts how often each agent crosses each side, "
                            "which gives its unwrapped position."});
  Key seed = add({.name = "seed",
                  .kinds = kInteger,
                  .default_value = 1,
                  .bounds = kSeed,
                  .help = "The same scene and seed give the same run."});
  Key agents = add({.name = "agents.file",
                    .kinds = kFile,
                    .default_text = "none",
                    .help = "Initial agents to load instead of spawning: a CSV table, GSD, PLY or "
                            "PRT points, or a save from Tom Mohr's Particle Life. Relative to "
                            "the scene file; `agents` is short for this."});
  Key agents_units = add(agents_key(units_key(), "The unit of that file, by name or in meters."));
  Key agents_up = add(agents_key(up_key(), "The axis that points up in that file."));
  std::vector<Key> agents_columns = add_agents_columns();

  static constexpr std::string_view kAgentsColumnsPrefix = "agents.columns.";

 private:
  std::vector<Key> add_agents_columns() {
    std::vector<Key> added;
    for (const char* column : {"x", "y", "z", "vx", "vy", "vz", "id", "species", "frame", "time",
                               "qx", "qy", "qz", "qw", "phase", "age", "scale"}) {
      added.push_back(add({.name = std::string(kAgentsColumnsPrefix) + column,
                           .kinds = kText,
                           .default_text = "its usual names",
                           .help = "The name of this column in that file. `\"\"` reads none."}));
    }
    return added;
  }

  static Parameter agents_key(Parameter parameter, const char* help) {
    parameter.name.insert(0, "agents.");
    parameter.help = help;
    return parameter;
  }
};

/// The schema of [time].
struct TimeKeys : Schema {
  Key step = add({.name = "step",
                  .default_value = 1.0 / 120,
                  .default_text = "1/120",
                  .bounds = {1e-9, 1e6},
                  .unit = "s",
                  .help = "The fixed time step."});
  Key duration = add({.name = "duration",
                      .default_value = 10,
                      .bounds = kNotNegative,
                      .unit = "s",
                      .help = "The length of the run, rounded up to whole steps."});
  Key warmup = add({.name = "warmup",
                    .default_value = 0,
                    .bounds = kNotNegative,
                    .unit = "s",
                    .help = "Time simulated before time 0 and frame 0."});
  Key fps = add({.name = "fps",
                 .default_value = 30,
                 .bounds = {1e-6, 1e6},
                 .unit = "1/s",
                 .help = "Output frames per second. It does not affect the simulation."});
  Key speed = add({.name = "speed",
                   .default_value = 1,
                   .bounds = kPositive,
                   .help = "Simulated seconds per second of output."});
  Key first_frame = add({.name = "first_frame",
                         .kinds = kInteger,
                         .default_value = 0,
                         .bounds = {0, 1'000'000},
                         .help = "The number of the frame at time 0 in outputs, unless "
                                 "`--first-frame` is given. It does not affect the simulation."});
};

/// The schema of [[species]].
struct SpeciesKeys : Schema {
  Key name = add({.name = "name",
                  .kinds = kName,
                  .default_text = "`agent`, `agent2`, ...",
                  .help = "Its name in behaviors, `--set` and outputs."});
  Key count = add({.name = "count",
                   .kinds = kInteger,
                   .default_value = 1000,
                   .default_text = "`1000`, or `1` with `motion`",
                   .bounds = {0, kMaxAgents},
                   .help = "The initial number of agents."});
  Key kinds =
      add({.name = "kinds",
           .kinds = kInteger,
           .default_text = "none",
           .bounds = {1, kMaxSpecies},
           .help = "Splits the count among this many species: `fish1`, `fish2` and so on."});
  Key min_speed = add({.name = "min_speed",
                       .kinds = kNumber | kRange,
                       .default_value = 0,
                       .bounds = kNotNegative,
                       .unit = "m/s",
                       .help = "The lower speed limit. An agent at rest starts along its last "
                               "heading.",
                       .animated = true});
  Key max_speed = add({.name = "max_speed",
                       .kinds = kNumber | kRange,
                       .default_text = "none",
                       .bounds = kNotNegative,
                       .unit = "m/s",
                       .help = "The upper speed limit. If both limits are ranges, an agent has "
                               "the same percentile in each.",
                       .animated = true});
  Key drag = add({.name = "drag",
                  .kinds = kNumber | kRange,
                  .default_value = 0,
                  .bounds = kNotNegative,
                  .unit = "1/s",
                  .help = "Linear drag. To keep a fraction k of the speed every 1/60 s, use "
                          "-60 ln k.",
                  .animated = true});
  Key smoothing =
      add({.name = "smoothing",
           .default_value = 0,
           .bounds = kNotNegative,
           .unit = "s",
           .help = "Averages the acceleration over this time, which makes paths smoother."});
  Key radius = add({.name = "radius",
                    .kinds = kNumber | kRange,
                    .default_value = 0.1,
                    .bounds = kNotNegative,
                    .unit = "m",
                    .help = "The collision radius, which stays inside walls and clear of "
                            "obstacles."});
  Key bounce = add({.name = "bounce",
                    .default_value = 0,
                    .bounds = kFraction,
                    .help = "Restitution: the fraction of its speed into a surface that an "
                            "agent keeps."});
  Key mass = add({.name = "mass",
                  .default_value = 1,
                  .bounds = kPositive,
                  .help = "Divides the force from `repel`. Custom code can read it."});
  Key density = add({.name = "density",
                     .default_text = "none",
                     .bounds = kPositive,
                     .help = "Replaces `mass`: an agent's mass is this times its `radius` "
                             "squared in 2D, or cubed in 3D."});
  Key lifespan = add({.name = "lifespan",
                      .kinds = kNumber | kRange,
                      .default_text = "none",
                      .bounds = kPositive,
                      .unit = "s",
                      .help = "An agent dies at this age."});
  Key shrink = add({.name = "shrink",
                    .kinds = kFlag,
                    .default_value = false,
                    .help = "Shrinks an agent to 0 over its `lifespan`, in images and outputs."});
  Key color = add({.name = "color",
                   .kinds = kColor | kColorRange,
                   .default_text = "a model file's own, else from a palette",
                   .help = "Its color in images, and in outputs that store one. Of two, each agent "
                           "has its own mix."});
  Key tint = add({.name = "tint",
                  .default_value = 0,
                  .bounds = kFraction,
                  .help = "Each agent is brighter or darker by up to this fraction."});
  Key model = add({.name = "model.file",
                   .kinds = kChoice | kFile,
                   .choices = {"dot", "triangle", "bird", "fish", "shark", "beetle"},
                   .default_value = "dot",
                   .help = "A built-in model or a model file; `model` is short for this. All "
                           "but dots have an orientation and an animation phase."});
  Key model_length =
      add({.name = "model.length",
           .kinds = kNumber | kRange,
           .default_text = "twice its `radius`, or less so that wings fit",
           .bounds = kPositive,
           .unit = "m",
           .help = "The length from nose to tail, or the diameter of a dot. With a range of "
                   "`radius`, it is the mean."});
  Key model_clip = add({.name = "model.clip",
                        .kinds = kText,
                        .default_text = "none",
                        .help = "Short for `model.clips.fly`."});
  /// In the order of `ClipKind`.
  std::array<Key, kClipKinds> model_clips = {
      add_clip("fly", "one named for swimming or flying, else the first",
               "The clip of an agent that is free or landing, played once per `stride`. `\"\"` "
               "plays none."),
      add_clip("glide", "one named for gliding, else the widest pose",
               "The clip between bursts of wingbeats, with `flapping = \"effort\"`."),
      add_clip("rest", "one named for resting or idling, else the wings folded",
               "The clip of a perched agent."),
      add_clip("walk", "one named for walking, else that of `fly`",
               "The clip of a walking agent, played once per `walk_stride`.")};
  Key model_forward = add_axis("model.forward", "`\"z\"`, unless its shape says x",
                               "The axis of the file that the model's nose points along.");
  Key model_up = add_axis("model.up", "what the file says, else `\"y\"`",
                          "The axis of the file that points up from the model's back.");
  Key model_wiggle = add({.name = "model.wiggle",
                          .default_text = "`0.1` with no clip, else `0`",
                          .bounds = kFraction,
                          .help = "Adds a swimming motion to a model file: the tail's sweep to "
                                  "each side, as a fraction of the length."});
  Key banking =
      add({.name = "banking",
           .default_value = 1,
           .bounds = {-100, 100},
           .help = "How far it banks in a turn. 1 is a coordinated turn, and 0 stays level."});
  Key stride = add({.name = "stride",
                    .default_text = "three times `model.length`, or six times `radius`",
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "The distance it travels per beat of its wings or tail."});
  Key walk_stride = add({.name = "walk_stride",
                         .default_text = "`stride` if that is set, else 0.6 of its length",
                         .bounds = kPositive,
                         .unit = "m",
                         .help = "The distance it walks per cycle of its legs."});
  Key flapping = add({.name = "flapping",
                      .kinds = kChoice,
                      .choices = {"distance", "effort"},
                      .default_value = "distance",
                      .help = "By effort, it beats hard at take-off and in a climb, glides in a "
                              "descent, and otherwise mixes bursts with glides."});
  /// A hero's. They mean what a target's do.
  MotionKeys motion{[this](Parameter key) { return add(std::move(key)); }, "none"};
  Key motion_units = add(renamed(units_key(), "motion.units"));
  Key motion_up = add(renamed(up_key(), "motion.up"));
  Key motion_target = add({.name = "motion.target",
                           .kinds = kTarget,
                           .default_text = "none",
                           .help = "A `[[target]]` to follow in place of a node. Either makes the "
                                   "species a hero: one agent, which nothing else moves."});
  Key spawn_center = add({.name = "spawn.center",
                          .kinds = kVector,
                          .default_text = "the world's; for a `file`, the origin",
                          .unit = "m",
                          .help = "The center of the spawn shape."});
  SpawnKeys spawn{[this](Parameter key) {
                    key.name = "spawn." + key.name;
                    return add(std::move(key));
                  },
                  "`\"mesh\"` with a `file`, else `\"box\"`"};

  [[nodiscard]] bool is_hero(const Table& table) const {
    return std::ranges::any_of(std::array{motion.file, motion.node, motion_target},
                               [&](Key key) { return table.is_set(key); });
  }
  [[nodiscard]] std::int64_t count_of(const Table& table) const {
    return is_hero(table) && !table.is_set(count) ? 1 : table.integer(count);
  }

 private:
  static Parameter renamed(Parameter parameter, const char* key_name) {
    parameter.name = key_name;
    return parameter;
  }
  Key add_clip(const std::string& role, std::string_view fallback, std::string_view help) {
    return add(
        {.name = "model.clips." + role, .kinds = kText, .default_text = fallback, .help = help});
  }
  Key add_axis(std::string key_name, std::string_view fallback, std::string_view help) {
    return add({.name = std::move(key_name),
                .kinds = kChoice,
                .choices = {"x", "y", "z", "-x", "-y", "-z", "+x", "+y", "+z"},
                .default_text = fallback,
                .help = help});
  }
};

}  // namespace shoal::core
