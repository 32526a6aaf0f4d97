#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/color.hpp"
#include "core/base/math/random.hpp"
#include "core/base/parameters/table.hpp"
#include "core/behaviors/behavior.hpp"
#include "core/geometry/transform.hpp"
#include "core/language/program.hpp"
#include "core/model/timing.hpp"
#include "core/scene/attribute_keys.hpp"
#include "core/scene/scene_keys.hpp"

namespace shoal::core {

using SpeciesId = std::uint16_t;

/// The compiled [world] table: the simulation box and its boundary condition.
struct World {
  int dimensions = 3;
  Boundary boundary = Boundary::kWalls;
  /// The point of the scene that is zero in the state, in the model and in frames. It is zero
  /// unless the world is far from there for its size, where floats would be too coarse for its
  /// motion.
  Vec3d origin;
  /// The corners and sides of the box, rounded to floats so that all back ends see the same one.
  Vec3d low;
  Vec3d high;
  Vec3d size;
  std::uint64_t seed = 1;
  bool counts_images = false;    ///< whether it wraps, and agents keep count of their crossings
  std::filesystem::path agents;  ///< initial-state file; empty if agents are spawned

  /// Sets the corners and the sides. `center` is relative to `origin`.
  void set_box(const Vec3d& center, const Vec3d& sides);

  [[nodiscard]] Vec3d center() const { return 0.5 * (low + high); }
  /// A key's point, relative to `origin`.
  [[nodiscard]] Vec3d position(const Table& table, Key key) const {
    return table.point(key, dimensions) - origin;
  }
  /// The inverse: the value of a key for a point that is relative to `origin`.
  [[nodiscard]] Value to_value(const Vec3d& position) const {
    return {position + origin, dimensions};
  }
  [[nodiscard]] double shortest_side() const;
  [[nodiscard]] bool contains(const Vec3d& point) const;
  /// The shortest offset equivalent to `offset` under periodic boundaries.
  [[nodiscard]] Vec3d minimum_image(Vec3d offset) const;
  /// In a wrapping world, the image in the box, even once it is rounded to floats.
  [[nodiscard]] Vec3d wrapped(Vec3d point) const;
};

/// A compiled spawn shape and initial velocity, of a species or an emitter.
struct SpawnConfig {
  SpawnShape shape = SpawnShape::kBox;
  Vec3d center;
  Vec3d size;
  Vec3d axis;  ///< unit vector
  double radius = 0;
  double thickness = 0;
  double length = 0;
  Affine transform;                ///< scale and rotation
  std::optional<Range> speed;      ///< if empty, from each agent's speed limits
  std::optional<Vec3d> direction;  ///< unit vector; if empty, outward or random
  bool heads_outward = false;
  double spread = 0;  ///< cone angle, in turns
  /// The kinds of one table share a spiral. This kind's points start at `spiral_offset`.
  std::int64_t spiral_offset = 0;
  std::int64_t spiral_size = 0;
};

/// Stands for an unset `max_speed`. A run is reported as diverged before it reaches this speed.
inline constexpr double kNoSpeedLimit = 1e30;

/// A length that may follow each agent's radius.
struct BodyLength {
  double fixed = 0;
  double per_radius = 0;
  double spread = 0;  ///< an agent's differs from that by up to this fraction

  [[nodiscard]] double at(double radius) const { return fixed + per_radius * radius; }
};

struct Species;

/// A key of a species that changes over time.
struct KeyframedRange {
  Range Species::*member;
  Value::Keyframes keyframes;
};

/// A compiled [[species]] table, or one kind of it. Ranges are sampled once per agent.
struct Species {
  std::string name;
  std::size_t table = 0;  ///< index of its [[species]] in the scene
  std::int64_t count = 0;
  Range min_speed;  ///< these three are those at the start of the warm-up
  Range max_speed;
  Range drag;
  Range radius;
  double smoothing = 0;
  double bounce = 0;
  double mass = 1;
  double density = 0;  ///< 0 if every agent has `mass`
  std::optional<Range> lifespan;
  bool shrinks = false;
  MeshKind mesh_kind = MeshKind::kDot;
  BodyLength length;        ///< of its mesh
  bool has_length = false;  ///< if not, a mesh with wings is made to fit in the radius
  double banking = 0;
  BodyLength stride;
  BodyLength walk_stride;
  bool flaps_by_effort = false;
  Color color{};
  std::optional<Color> second_color;
  double tint = 0;
  SpawnConfig spawn;
  bool is_hero = false;
  std::vector<KeyframedRange> keyframed;

  /// A copy with its keyframes evaluated.
  [[nodiscard]] Species at(double time) const;
  [[nodiscard]] bool varies_color() const { return second_color || tint > 0; }

  [[nodiscard]] bool has_max_speed() const { return max_speed.low != kNoSpeedLimit; }
};

/// A compiled [[attribute]] table.
struct AttributeConfig {
  std::string name;
  Range initial;
  std::optional<double> period;  ///< rounded to a float
};

/// When a behavior or an emitter is active, in seconds. `fade` ramps both ends linearly.
struct TimeRange {
  double start = -HUGE_VAL;
  double end = HUGE_VAL;
  double fade = 0;

  /// The fade weight, from 0 to 1, for the step that starts at `time`.
  [[nodiscard]] double weight(double time) const;
};

struct Stagger {
  Range start;
  Range end;
  double fade = 0;
};

/// A key of a behavior that names a [[target]].
struct TargetRef {
  Key key;
  std::size_t target;
};

/// How many paths an agent can keep its progress along at once.
inline constexpr int kProgressSlots = 4;

/// A compiled [[behavior]] table.
struct Behavior {
  std::string name;
  std::size_t table = 0;  ///< index of its [[behavior]] in the scene
  const BehaviorType* type = nullptr;
  std::vector<SpeciesId> actors;     ///< in the order of the law's rows
  std::vector<SpeciesId> neighbors;  ///< in the order of the law's columns
  TimeRange time_range;
  std::vector<TargetRef> target_refs;
  /// Set if `start` or `end` is a range. Its program then fades it for each agent, and `time_range`
  /// only spans them all.
  std::optional<Stagger> stagger;
  std::vector<std::string> obstacles;  ///< those that it is `on`, or that are its target
  LawData law;                         ///< at time 0, with any targets at the origin
  bool is_time_varying = false;        ///< if so, its law is prepared again for each step
  int progress_slot = -1;              ///< its component of the `progress` column, if it has one
  bool is_response = false;            ///< actors and neighbors are swapped; may kill its actors
  /// Its `code` and its `when`, which run before any law. Null if it has neither.
  std::shared_ptr<const language::Program> program;
  /// Whether `when` weights a built-in law's actors or, in a response, its neighbors.
  bool is_weighted = false;
  bool has_code = false;  ///< whether the user wrote any of its program

  [[nodiscard]] bool writes(language::Target target) const {
    return program && program->writes(target);
  }
  [[nodiscard]] bool is_heading_rule() const {
    return type->is_heading_rule || writes(language::Target::kVelocity);
  }
  /// Whether it is a heading rule that replaces any earlier one where it acts.
  [[nodiscard]] bool overrides_heading() const { return program && is_heading_rule(); }
  /// Whether it only serves the behavior before it, whose table it shares.
  [[nodiscard]] bool is_auxiliary() const { return is_response || type->is_internal; }
  [[nodiscard]] bool may_kill() const { return is_response || writes(language::Target::kDead); }
};

/// A compiled [[emitter]] table.
struct Emitter {
  std::size_t table = 0;           ///< index of its [[emitter]] in the scene
  std::vector<SpeciesId> species;  ///< emitted round-robin
  TimeRange time_range;            ///< starts no earlier than the warm-up
  std::optional<std::size_t> target;
  /// An estimate of the peak number of its agents alive at once, within the scene's duration.
  double peak_alive = 0;
};

/// The compiled [measure] table.
struct MeasureConfig {
  std::vector<SpeciesId> species;  ///< empty for all
  std::optional<double> link_distance;

  [[nodiscard]] bool includes(std::size_t id) const {
    return species.empty() || std::ranges::count(species, id) > 0;
  }
};

/// A validated, compiled scene. Immutable.
struct Model {
  World world;
  Timing timing;
  std::vector<Species> species;  ///< each kind is a separate species
  std::vector<AttributeConfig> attributes;
  std::vector<Behavior> behaviors;  ///< enabled ones only
  std::vector<Emitter> emitters;    ///< enabled ones only
  MeasureConfig measure;
  std::vector<std::string> warnings;

  /// The number of agents at the start.
  [[nodiscard]] std::int64_t agent_count() const;
  /// The initial count plus each emitter's estimated peak.
  [[nodiscard]] std::int64_t peak_agents() const;
  /// Whether the scene itself adds or removes agents: by emitters, lifespans, catching or code.
  [[nodiscard]] bool has_births_or_deaths() const;
  [[nodiscard]] bool has_lifespans() const;
  /// Whether the code of any behavior has this result.
  [[nodiscard]] bool writes(language::Target target) const;
  [[nodiscard]] std::vector<std::string> species_names() const;
  [[nodiscard]] std::vector<std::string> attribute_names() const;
  /// Throws InputError, citing `where`, for an unknown name.
  [[nodiscard]] std::size_t find_attribute(std::string_view name, std::string_view where) const;
  /// Whether anything reads these columns of the state.
  [[nodiscard]] bool needs_heading() const { return needs_pose() || steers_by_heading(); }
  [[nodiscard]] bool needs_smoothing() const;
  [[nodiscard]] bool needs_pose() const;
  [[nodiscard]] bool needs_age() const;
  [[nodiscard]] bool needs_bank() const;
  [[nodiscard]] bool needs_progress() const;
  [[nodiscard]] bool needs_scale() const;
  [[nodiscard]] bool needs_alarm() const { return (guidance_fields() & kGuidesAlarm) != 0; }
  [[nodiscard]] bool needs_stopping() const {
    return (guidance_fields() & (kGuidesVelocity | kGuidesSupport)) != 0;
  }
  [[nodiscard]] bool needs_clips() const;
  /// Whether any species perches or walks.
  [[nodiscard]] bool has_states() const { return (guidance_fields() & kGuidesSupport) != 0; }
  [[nodiscard]] bool varies_length() const;

  /// The `GuidanceFields` that any of its laws gives.
  [[nodiscard]] unsigned guidance_fields() const;
  [[nodiscard]] bool has_heroes() const;
  [[nodiscard]] bool has_keyframed_species() const;
  /// Whether a behavior with a `LocomotionRule` of this kind acts on a species.
  [[nodiscard]] bool moves_by(int kind, SpeciesId id) const;
  /// Whether headings affect the motion before this time.
  [[nodiscard]] bool steers_by_heading(double before = HUGE_VAL) const;
};

}  // namespace shoal::core
