#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/math/matrix.hpp"
#include "core/base/math/random.hpp"
#include "core/base/parameters/table.hpp"
#include "core/geometry/layout.hpp"

namespace shoal::core {

/// The keys of every behavior. Its own schema extends this one or `PairKeys`.
struct BehaviorKeys : Schema {
  BehaviorKeys() : Schema(Timeline::kKeyframed) {}

  Key type = add({.name = "type",
                  .forms = kText,
                  .fallback_in_words = "required",
                  .help = "Which behavior this is."});
  Key name = add({.name = "name",
                  .forms = kName,
                  .fallback_in_words = "its type",
                  .help = "What `--set` calls it. Defaults are numbered: `flock`, `flock2`."});
  Key species = add({.name = "species",
                     .forms = kNames,
                     .fallback_in_words = "all",
                     .help = "Who does it. A species with `kinds` stands for all of them."});
  Key enabled =
      add({.name = "enabled", .forms = kFlag, .fallback = true, .help = "`false` turns it off."});
  Key start = add({.name = "start",
                   .fallback_in_words = "always, the warm-up included",
                   .unit = "s",
                   .help = "When it begins to act.",
                   .fixed = true});
  Key end = add({.name = "end",
                 .fallback_in_words = "never",
                 .unit = "s",
                 .help = "When it stops.",
                 .fixed = true});
  Key fade = add({.name = "fade",
                  .fallback = 0,
                  .bounds = kNotNegative,
                  .unit = "s",
                  .help = "It grows for this long after `start`, and dies away for this long "
                          "before `end`.",
                  .fixed = true});
};

inline constexpr int kMostNeighbors = 255;

/// The keys of every behavior that reacts to neighbors.
struct PairKeys : BehaviorKeys {
  /// `usual_neighbors` is 0 for all.
  explicit PairKeys(int usual_neighbors = 0);

  Key with = add({.name = "with",
                  .forms = kNames,
                  .fallback_in_words = "its `species`",
                  .help = "Who counts as a neighbor."});
  Key neighbors;

 protected:
  Key add_view_angle(int fallback) {
    return add({.name = "view_angle",
                .fallback = fallback,
                .bounds = {0, 360},
                .unit = "degrees",
                .help = "The whole width of the field of view, centered on the heading."});
  }
};

/// What back ends need to know of a law in order to run it.
enum class LawKind {
  kAlone,  ///< reads only its own agent
  kPairs,  ///< sums over the neighbors within a radius, or the nearest few of them
  kSight,  ///< is given the first clear way, if the way ahead is blocked
  kField,  ///< a law of pairs whose radius may be endless, and that can take many agents as one
};

/// What a behavior may know of a species that does it.
struct Actor {
  std::string name;
  bool has_max_speed = false;
  bool has_drag = false;
  bool has_lifespan = false;
};

/// The part of the scene that a behavior is set in.
struct Setting {
  int dimensions = 3;
  std::vector<Actor> actors;     ///< in the order of its `species`
  std::size_t neighbor_species;  ///< the length of its `with`
  double dt = 0;
  double time = 0;  ///< at the start of the step
  RandomKey key;    ///< from the seed and its name
  bool wraps = false;
  bool has_walls = false;
  Point center;  ///< of the world's box
  Point size;
  const Table* timeline = nullptr;  ///< its keys, with their keyframes
};

/// What `in_view` takes for a view of this many degrees.
double view_threshold(double view_angle);
inline constexpr double kAllRound = -2;

/// A behavior's keys, worked into the numbers that its law reads.
struct LawData {
  int options = 0;                ///< which variant of the law runs
  std::vector<double> constants;  ///< the law's `Constants`, field by field
  bool reads_heading = false;
  bool reads_bank = false;
  bool reads_time = false;  ///< so it is prepared anew for each step

  /// What the law reads as `points`. For a law of sight, the directions to try, with +z forward.
  std::vector<Vec3> points;
  double range = 0;  ///< how far a law of sight looks

  /// Laws of pairs only. Each matrix is actors by neighbors. A law whose radii differ must be a
  /// plain sum that adds nothing for a `Pair` of zeros, as back ends may take it in parts.
  Matrix radii;
  std::vector<Matrix> pair_fields;  ///< the law's `Pair`, as far as this variant reads it
  /// Unless it is 0, the law is given only this many: the nearest that are within its longest
  /// radius and `in_view`. Of two that are as near, the lower id counts as the nearer.
  int neighbors = 0;
  double view_threshold = kAllRound;
  bool heeds_only_nearest = false;  ///< so a back end may leave out the others

  /// Given if every pair counts: the RMS error that is allowed, as a share of the RMS field.
  std::optional<double> tolerance;

  std::string_view gain;  ///< the key to suspect if the acceleration is absurd
  std::vector<std::string> warnings;

  [[nodiscard]] double longest_radius() const;
};

/// One entry of the registry. Each folder beside this file defines one.
struct BehaviorType {
  std::string_view name;
  std::string_view summary;
  LawKind kind;
  const Schema* schema;
  LawData (*prepare)(const Table& table, const Setting& setting);
  /// Replaces whatever the table generates by its numbers, before a scene is saved. May be null.
  void (*spell_out)(Table& table, const Setting& setting) = nullptr;
  /// The key that names the neighbors of a law of pairs. If it holds a point, there are none.
  std::string_view neighbor_key = "with";
  /// Its acceleration stands for a new velocity, so it is never smoothed, and a species can obey
  /// only one such rule at a time.
  bool is_heading_rule = false;
  /// A law writes only to its own agent. So if this key is set, the neighbors obey a variant of
  /// the law too, in which the actors are their neighbors.
  std::string_view response_key;
  LawData (*prepare_response)(const Table& table, const Setting& setting) = nullptr;
};

std::span<const BehaviorType> behavior_types();
std::vector<std::string> behavior_type_names();
/// Null if there is none of that name.
const BehaviorType* find_behavior_type(std::string_view name);
/// Its place in `behavior_types()`, which is also its place in each back end's table of laws.
std::size_t index_of(const BehaviorType& type);

/// An instance of a law that can read its `points`.
template <class Law>
Law law_for(const LawData& data) {
  return {.points = data.points.data(), .point_count = static_cast<int>(data.points.size())};
}

/// A law's `Beat` at a time in seconds.
template <class Law>
typename Law::Beat beat_of(RandomKey key, double time) {
  const double whole = std::floor(time);
  return {.first_key = static_cast<double>(key.first >> 8U),
          .second_key = static_cast<double>(key.second >> 8U),
          .whole = whole - 0x1p23 * std::floor(whole / 0x1p23),
          .fraction = time - whole};
}

/// A law's `Beat` that counts steps, for one that draws anew in each.
template <class Law>
typename Law::Beat beat_of_step(const Setting& setting) {
  return beat_of<Law>(setting.key, std::round(setting.time / setting.dt));
}

/// The fields of a law's struct, in order. Such structs hold nothing but reals.
template <class Struct>
std::vector<double> fields_of(const Struct& value) {
  const auto fields = std::bit_cast<std::array<double, sizeof(Struct) / sizeof(double)>>(value);
  return {fields.begin(), fields.end()};
}

}  // namespace shoal::core
