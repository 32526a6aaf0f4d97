#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/base/color.hpp"
#include "core/base/math/random.hpp"
#include "core/base/parameters/table.hpp"
#include "core/behaviors/behavior.hpp"
#include "core/geometry/transform.hpp"
#include "core/scene/keys.hpp"
#include "core/model/timing.hpp"

namespace shoal::core {

using SpeciesId = std::uint16_t;

struct World {
  int dimensions = 3;
  Boundary boundary = Boundary::kWalls;
  /// The corners and sides of the box, rounded to floats so that all back ends see the same one.
  Point low;
  Point high;
  Point size;
  std::uint64_t seed = 1;
  std::filesystem::path agents;  ///< empty unless the take starts from a table

  [[nodiscard]] Point center() const { return 0.5 * (low + high); }
  [[nodiscard]] double shortest_side() const;
  [[nodiscard]] bool contains(const Point& point) const;
  /// The shortest way to go `offset`, which differs from it across a wrap.
  [[nodiscard]] Point nearest_image(Point offset) const;
};

struct Spawn {
  SpawnShape shape = SpawnShape::kBox;
  Point center;
  Point size;
  Point axis;  ///< of unit length
  double radius = 0;
  double thickness = 0;
  double length = 0;
  Affine turn;                     ///< its scale and rotation
  std::optional<Range> speed;      ///< none: from each agent's limits
  std::optional<Point> direction;  ///< of unit length; none: outward or random
  bool heads_outward = false;
  double spread = 0;  ///< in turns
  /// The kinds of one table share a spiral. This one has the points from `first` on, of `total`.
  std::int64_t first = 0;
  std::int64_t total = 0;
};

/// Stands for a missing `max_speed`. A run stops as diverged before it gets there.
inline constexpr double kNoSpeedLimit = 1e30;

struct Species {
  std::string name;
  std::size_t table = 0;  ///< which [[species]] of the scene it comes from
  std::int64_t count = 0;
  Range min_speed;
  Range max_speed;
  Range drag;
  Range radius;
  double smoothing = 0;
  double bounce = 0;
  double mass = 1;
  double density = 0;  ///< 0 if all have that mass
  std::optional<Range> lifespan;
  bool shrinks = false;
  FigureKind figure = FigureKind::kDot;
  double length = 0;  ///< of its figure; 0 if that is each agent's diameter
  double banking = 0;
  double stride = 0;  ///< 0 if it follows from each agent's radius
  Color color{};
  Spawn spawn;

  [[nodiscard]] bool has_max_speed() const { return max_speed.low != kNoSpeedLimit; }
};

/// When a behavior acts.
struct Window {
  double start = -HUGE_VAL;
  double end = HUGE_VAL;
  double fade = 0;

  /// From 0 to 1, for the step that starts at `time`.
  [[nodiscard]] double strength(double time) const;
};

/// A key of a behavior that names a [[target]].
struct Aim {
  Key key;
  std::size_t target;
};

struct Behavior {
  std::string name;
  std::size_t table = 0;  ///< which [[behavior]] of the scene it comes from
  const BehaviorType* type = nullptr;
  std::vector<SpeciesId> actors;     ///< in the order of the law's rows
  std::vector<SpeciesId> neighbors;  ///< in the order of the law's columns
  Window window;
  std::vector<Aim> aims;
  LawData law;               ///< at time 0, with any targets at the origin
  bool varies = false;       ///< so each step needs a law of its own
  bool is_response = false;  ///< of the table's neighbors to its actors, which may kill them
};

struct Emitter {
  std::size_t table = 0;           ///< which [[emitter]] of the scene it comes from
  std::vector<SpeciesId> species;  ///< they take turns
  Window window;                   ///< it starts no earlier than the warm-up
  std::optional<std::size_t> target;
  /// Roughly the most of its agents that are alive at once, within the scene's duration.
  double most_alive = 0;
};

/// What is measured.
struct Survey {
  std::vector<SpeciesId> species;  ///< empty for all
  std::optional<double> link_distance;
};

/// A scene that has been checked as a whole and worked into numbers. It never changes.
struct Model {
  World world;
  Timing timing;
  std::vector<Species> species;     ///< with each kind as a species of its own
  std::vector<Behavior> behaviors;  ///< only those that are enabled
  std::vector<Emitter> emitters;    ///< the same
  Survey survey;
  std::vector<std::string> warnings;

  /// At the start.
  [[nodiscard]] std::int64_t agent_count() const;
  /// With those that the emitters add.
  [[nodiscard]] std::int64_t most_agents() const;
  /// Whether agents come or go by the rules of the scene.
  [[nodiscard]] bool has_turnover() const;
  [[nodiscard]] std::vector<std::string> species_names() const;
  /// Whether anything reads these columns of the state.
  [[nodiscard]] bool needs_heading(double before = HUGE_VAL) const;
  [[nodiscard]] bool needs_smoothing() const;
  [[nodiscard]] bool needs_pose() const;
  [[nodiscard]] bool needs_age() const;
  [[nodiscard]] bool needs_bank() const;
};

}  // namespace shoal::core
