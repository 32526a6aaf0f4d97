#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/math/matrix.hpp"
#include "core/base/math/random.hpp"
#include "core/base/parameters/table.hpp"
#include "core/behaviors/locomotion/locomotion_types.hpp"
#include "core/geometry/collision_types.hpp"

namespace shoal::core {

/// The keys common to all behaviors. Each behavior's schema extends this or `PairKeys`.
struct BehaviorKeys : Schema {
  BehaviorKeys() : Schema(Timeline::kKeyframed) {}

  Key type = add({.name = "type",
                  .kinds = kText,
                  .default_text = "required",
                  .help = "Which behavior this is."});
  Key name = add({.name = "name",
                  .kinds = kName,
                  .default_text = "its type",
                  .help = "What `--set` calls it. Defaults are numbered: `flock`, `flock2`."});
  Key species = add({.name = "species",
                     .kinds = kNames,
                     .default_text = "all",
                     .help = "The species it acts on. One with `kinds` stands for all of them."});
  Key enabled = add(
      {.name = "enabled", .kinds = kFlag, .default_value = true, .help = "`false` turns it off."});
  Key start = add({.name = "start",
                   .kinds = kNumber | kRange,
                   .default_text = "always, the warm-up included",
                   .unit = "s",
                   .help = "When it begins to act. A range gives each agent its own time.",
                   .fixed = true});
  Key end = add({.name = "end",
                 .kinds = kNumber | kRange,
                 .default_text = "never",
                 .unit = "s",
                 .help = "When it stops. An agent has the same percentile in both ranges.",
                 .fixed = true});
  Key fade = add({.name = "fade",
                  .default_value = 0,
                  .bounds = kNotNegative,
                  .unit = "s",
                  .help = "It fades in for this long after `start`, and out for this long "
                          "before `end`.",
                  .fixed = true});
  Key when = add({.name = "when",
                  .kinds = kCode,
                  .default_text = "always",
                  .help = "An expression that gives each agent a weight from 0 to 1. It scales an "
                          "acceleration. All else acts where it is 0.5 or more."});
};

inline constexpr int kMaxNeighbors = 255;
/// A search radius that is further than any two agents can be apart.
inline constexpr double kAnyDistance = 1e16;

/// The keys of every behavior that reacts to neighbors.
struct PairKeys : BehaviorKeys {
  /// A `default_neighbors` of 0 means no limit.
  explicit PairKeys(int default_neighbors = 0, std::string_view default_with = "its `species`");

  Key with;
  Key neighbors;

 protected:
  Key add_view_angle(int default_value) {
    return add({.name = "view_angle",
                .default_value = default_value,
                .bounds = {0, 360},
                .unit = "degrees",
                .help = "The whole width of the field of view, centered on the heading."});
  }
};

/// How a back end must evaluate a law.
enum class LawKind {
  kUnary,      ///< reads only its own agent
  kPairs,      ///< sums over the neighbors within a radius, or the k nearest of them
  kRaycast,    ///< is given the first clear direction, if the path ahead is blocked
  kLongRange,  ///< a pair law whose radius may be unlimited, and that can approximate clusters
  kCode,       ///< has no law, and runs only the user's code
};

/// What a behavior needs to know about a species that it acts on.
struct SpeciesInfo {
  std::string name;
  bool has_max_speed = false;
  bool has_drag = false;
  bool has_lifespan = false;
  double max_speed = 0;  ///< these three are the extremes among its agents
  double min_drag = 0;
  double min_mass = 1;
  Range radius;
  bool is_hero = false;
};

/// What a law needs from the running simulation, which compiling a scene cannot give it.
enum class HostData {
  kNone,
  kGrid,       ///< its `file`, as a `VectorGrid`
  kFormation,  ///< points, and the number of its own in each agent's `progress`
  kPerches,    ///< a spot in each agent's `anchor`
  kGround,     ///< a place on its obstacles for each agent at the start
};

struct VectorGrid;

/// These are null until the simulation runs.
struct LawAssets {
  std::shared_ptr<const VectorGrid> grid;
  std::shared_ptr<const std::vector<Vec3>> points;
};

/// The scene data that `BehaviorType::prepare` needs besides the behavior's own table.
struct PrepareContext {
  int dimensions = 3;
  std::vector<SpeciesInfo> species;    ///< in the order of the `species` key
  std::size_t neighbor_species_count;  ///< the length of the `with` key
  std::vector<SpeciesInfo> neighbors;  ///< those species
  bool has_obstacle_target = false;    ///< whether that key names obstacles instead
  double max_neighbor_speed = 0;       ///< the highest speed limit among those species
  double dt = 0;
  double time = 0;       ///< at the start of the step
  RandomKey key;         ///< from the seed and the behavior's name
  RandomKey params_key;  ///< see `MotionData`
  bool wraps = false;
  bool has_walls = false;
  Vec3d origin;  ///< see `World::origin`
  Vec3d center;  ///< of the world's box
  Vec3d size;
  const Table* keyframed_table = nullptr;  ///< the behavior's table before evaluation at `time`

  /// The table as it was a step earlier.
  std::function<Table()> previous_table;
  LawAssets data;

  /// How fast a key's point moved in the last step. It is zero across a jump.
  [[nodiscard]] Vec3d velocity(const Table& table, Key point) const;

  /// A key's point, in the coordinates of the state.
  [[nodiscard]] Vec3d position(const Table& table, Key point) const {
    return table.point(point, dimensions) - origin;
  }
};

/// A law's `Period` in this world.
template <class Law>
typename Law::Period period_of(const PrepareContext& context) {
  typename Law::Period period{};
  for (int axis = 0; axis < context.dimensions && context.wraps; ++axis) {
    period.side[axis] = context.size[axis];
    period.inverse_side[axis] = 1 / context.size[axis];
  }
  return period;
}

/// The `in_view` threshold for a field of view of `view_angle` degrees.
double view_threshold(double view_angle);
inline constexpr double kFullView = -2;

/// Sets of the fields of a law's `Guidance`, with a bit for each real.
enum GuidanceFields : unsigned {
  kGuidesVelocity = 0x080F,  ///< with `control` and `stopping`
  kGuidesContacts = 0x07F0,
  kGuidesSupport = 0x1000,
  kGuidesAlarm = 0x2000,
};
inline constexpr std::size_t kGuidanceFields = 14;
inline constexpr std::size_t kAlarmField = 13;

/// A behavior's keys, compiled into the numbers that its law reads.
struct LawData {
  int options = 0;                ///< which variant of the law runs
  std::vector<double> constants;  ///< the law's `Constants`, field by field
  bool reads_heading = false;
  bool reads_bank = false;
  bool reads_progress = false;
  bool reads_time = false;  ///< if so, it is prepared again for each step

  unsigned guides = 0;  ///< the `GuidanceFields` that its `guidance` gives
  std::optional<LocomotionRule> locomotion;

  /// The law's `points` array. For a raycast law, the directions to try, with +z forward.
  std::vector<Vec3> points;
  std::shared_ptr<const std::vector<Vec3>> shared_points;  ///< replaces a list too long to copy
  /// The scene's obstacles that it names, by index. A law with `add_surface` and no `locomotion` is
  /// given their nearest point.
  std::vector<int> obstacles;
  double range = 0;  ///< in meters, of a raycast law's rays or of the search for that point

  /// Pair laws only. Each matrix has a row per acting species and a column per neighbor species. A
  /// law whose radii differ must be a plain sum that adds nothing for a zeroed `Pair`, because back
  /// ends may split it into several passes.
  Matrix radii;
  std::vector<Matrix> pair_fields;  ///< the fields of the law's `Pair` that this variant reads
  /// If not 0, the law sees only the k nearest neighbors that are within `max_radius()` and
  /// `in_view`. Ties go to the lower id.
  int neighbors = 0;
  double view_threshold = kFullView;
  /// If not 0, a back end may pass only this many of the nearest neighbors.
  int enough_neighbors = 0;

  /// Set if every pair interacts: the allowed RMS error, as a fraction of the RMS field.
  std::optional<double> tolerance;

  /// The constants of the behavior's program, if it has `code` or `when`.
  std::vector<double> code_constants;

  std::string_view gain_key;  ///< the key that a message blames if the acceleration diverges
  std::vector<std::string> warnings;

  [[nodiscard]] double max_radius() const;
  [[nodiscard]] const std::vector<Vec3>& all_points() const {
    return shared_points ? *shared_points : points;
  }
  [[nodiscard]] bool searches_surfaces() const { return !obstacles.empty() && !locomotion; }
};

/// One entry of the registry. Each folder beside this file defines one.
struct BehaviorType {
  std::string_view name;
  std::string_view summary;
  LawKind kind;
  const Schema* schema;
  LawData (*prepare)(const Table& table, const PrepareContext& context);
  /// Replaces generated values, such as a random matrix, with explicit ones before a scene is
  /// saved. May be null.
  void (*resolve)(Table& table, const PrepareContext& context) = nullptr;
  /// The key that names a pair law's neighbor species. If it holds a point, there are none. If
  /// it is empty, the neighbors are the actors, and only while they can be startled.
  std::string_view neighbor_key = "with";
  bool sees_all_species = false;  ///< by default, and not just its actors
  HostData needs = HostData::kNone;
  bool is_internal = false;  ///< it is not in the registry, and runs the law of its namesake there
  /// Whether its law defines `central_weight`, so that a back end may evaluate each pair once.
  bool is_central_force = false;
  /// A heading rule sets the velocity directly. Its acceleration is never smoothed, and only one
  /// can act on a species at a time.
  bool is_heading_rule = false;
  /// A law writes only to its own agent. To affect the neighbors, as when prey are caught, a second
  /// variant runs with the roles swapped whenever this key is set.
  std::string_view response_key;
  LawData (*prepare_response)(const Table& table, const PrepareContext& context) = nullptr;
  /// The keys that weigh each term of its sum, which an inspection shows one by one.
  std::vector<std::string_view> terms;
};

std::span<const BehaviorType> behavior_types();
std::vector<std::string> behavior_type_names();
/// Null if there is none of that name.
const BehaviorType* find_behavior_type(std::string_view name);
/// Its index in `behavior_types()`, and in each back end's table of laws.
std::size_t index_of(const BehaviorType& type);

/// Instantiates a law, bound to `data.points`.
template <class Law>
Law make_law(const LawData& data) {
  const std::vector<Vec3>& points = data.all_points();
  return {.points = points.data(), .point_count = static_cast<int>(points.size())};
}

/// A law's `RngState` at a time in seconds.
template <class Law>
typename Law::RngState rng_at_time(RandomKey key, double time) {
  const double whole = std::floor(time);
  return {.first_key = static_cast<double>(key.first >> 8U),
          .second_key = static_cast<double>(key.second >> 8U),
          .whole = whole - 0x1p23 * std::floor(whole / 0x1p23),
          .fraction = time - whole};
}

/// A law's `RngState` that counts steps, for laws that draw new numbers in each step.
template <class Law>
typename Law::RngState rng_at_step(const PrepareContext& context) {
  return rng_at_time<Law>(context.key, std::round(context.time / context.dt));
}

/// The fields of a law's struct, in order. Such structs hold only reals.
template <class Struct>
std::vector<double> flatten_fields(const Struct& value) {
  const auto fields = std::bit_cast<std::array<double, sizeof(Struct) / sizeof(double)>>(value);
  return {fields.begin(), fields.end()};
}

}  // namespace shoal::core
