#pragma once

#include <functional>

#include "core/behaviors/behavior.hpp"

namespace shoal::core {

/// The keys of `startle`, which `perch` and `murmuration` share. The defaults are theirs.
struct StartleKeys {
  std::function<Key(Parameter)> add;
  double default_radius;
  double default_spread;
  Value default_duration;

  Key by = add({.name = "startle.by",
                .kinds = kVector | kTarget | kNames | kObstacles,
                .default_text = "nothing",
                .unit = "m",
                .help = "What startles it: a point, a `[[target]]`, species or obstacles."});
  Key radius = add({.name = "startle.radius",
                    .default_value = default_radius,
                    .bounds = kPositive,
                    .unit = "m",
                    .help = "How near that must come."});
  Key spread = add({.name = "startle.spread",
                    .default_value = default_spread,
                    .bounds = kNotNegative,
                    .unit = "m/s",
                    .help = "The speed at which the alarm passes from bird to bird. At 0 it does "
                            "not."});
  Key duration = add({.name = "startle.duration",
                      .kinds = kNumber | kRange,
                      .default_value = default_duration,
                      .bounds = {1, 1000},
                      .unit = "s",
                      .help = "How long it stays alarmed."});

  [[nodiscard]] std::vector<std::string> warnings(const Table& table) const {
    for (const Key key : {radius, spread, duration}) {
      if (table.is_set(key) && !table.is_set(by))
        return {table.message(key, "has no effect; set \"startle.by\"")};
    }
    return {};
  }
};

/// The law that raises an alarm and ends it, which runs after a behavior that has `startle.by`. No
/// scene can name this type.
const BehaviorType& startle_type();

/// The keys that `perch` and `walk` share.
struct SupportKeys : BehaviorKeys {
  SupportKeys(int default_slope, double largest_slope)
      : max_slope(add({.name = "max_slope",
                       .default_value = default_slope,
                       .bounds = {0, largest_slope},
                       .unit = "degrees",
                       .help = "The steepest surface that it uses, where level ground is 0.",
                       .fixed = true})) {}

  Key on = add({.name = "on",
                .kinds = kObstacles,
                .default_text = "required",
                .help = "The obstacles that carry it. It moves with them."});
  Key max_slope;
  Key speed = add({.name = "speed",
                   .default_text = "midway between its limits, or 8 with no maximum",
                   .bounds = kPositive,
                   .unit = "m/s",
                   .help = "The speed at which it flies to the surface, while it is not on it."});
  Key max_steer = add({.name = "max_steer",
                       .default_value = 14,
                       .bounds = kPositive,
                       .unit = "m/s²",
                       .help = "Its largest acceleration in that flight, and in taking off."});
};

struct WalkKeys : SupportKeys {
  WalkKeys() : SupportKeys(50, 180) {}
};

struct PerchKeys : SupportKeys {
  PerchKeys() : SupportKeys(40, 75) {}

  Key spacing = add({.name = "spacing",
                     .default_text = "2.2 times its `radius`",
                     .bounds = kPositive,
                     .unit = "m",
                     .help = "The least distance between two birds' spots.",
                     .fixed = true});
  Key perched = add({.name = "perched",
                     .kinds = kFlag,
                     .default_value = false,
                     .help = "The birds start on their spots."});
  Key leave = add_cue("leave", "never", "When each takes off.");
  Key land =
      add_cue("land", "at once, and never again after `leave`", "When each turns for its spot.");
  StartleKeys startle{[this](Parameter key) { return add(std::move(key)); }, 4, 12,
                      Value::List{4, 7}};
  Key startle_range =
      add({.name = "startle.range",
           .default_text = "`startle.radius`",
           .bounds = kPositive,
           .unit = "m",
           .help = "The furthest that the alarm passes from one bird to the next."});

 private:
  Key add_cue(std::string key_name, std::string_view fallback, std::string_view help) {
    return add({.name = std::move(key_name),
                .kinds = kNumber | kRange,
                .default_text = fallback,
                .unit = "s",
                .help = help,
                .fixed = true});
  }
};

}  // namespace shoal::core
