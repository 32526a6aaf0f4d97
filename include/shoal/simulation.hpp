#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "shoal/event.hpp"
#include "shoal/looks.hpp"
#include "shoal/measurement.hpp"
#include "shoal/options.hpp"
#include "shoal/pair.hpp"
#include "shoal/quat.hpp"
#include "shoal/query.hpp"
#include "shoal/scene.hpp"
#include "shoal/step_hooks.hpp"
#include "shoal/vec3.hpp"

namespace shoal {

namespace api {
struct Access;
}

/// What a simulation knows without reading its agents.
struct SimulationInfo {
  enum class Boundary { kWalls, kWrap, kOpen };

  int dimensions = 3;
  Boundary boundary = Boundary::kWalls;
  bool counts_crossings = false;  ///< whether it wraps, and has `world.unwrap`
  std::array<double, 3> center{};
  std::array<double, 3> size{};
  double step = 0;         ///< seconds per step
  double speed = 1;        ///< simulated seconds in a second of playback
  std::int64_t steps = 0;  ///< since the end of the warm-up
  std::size_t species = 0;
  std::string_view hardware;  ///< the instruction set or the GPU
  int threads = 1;
};

/// One value for each agent, of any type that a column has.
using ColumnView =
    std::variant<std::span<const std::uint32_t>, std::span<const std::uint16_t>,
                 std::span<const float>, std::span<const Vec3>, std::span<const Quat>>;

/// A running simulation of a scene. Use each simulation from one thread at a time.
///
/// On bad input, any method throws `InputError` and leaves the simulation unchanged. No id is ever
/// used twice, and one that was never given out is always bad input.
class Simulation {
 public:
  /// Loads the scene's files, spawns the agents and runs the warm-up, so it starts at time 0.
  explicit Simulation(const Scene& scene, const Options& options = {}, const StepHooks& hooks = {});
  /// The same without the warm-up, for a host that shows it. Its time and its steps start negative.
  static Simulation before_warmup(const Scene& scene, const Options& options = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  // Stepping

  /// Takes fixed steps. If an agent diverges, throws `Error` and stays at the last good step.
  void step(std::int64_t count = 1, const StepHooks& hooks = {});
  /// Advances by a frame's time with a fixed-step accumulator, and interpolates the agents to
  /// `time()`. Motion is smooth, and the steps are the same at any frame rate.
  void advance(double seconds, const StepHooks& hooks = {});

  /// Simulated seconds since the end of the warm-up.
  [[nodiscard]] double time() const;
  [[nodiscard]] SimulationInfo info() const;
  /// A hash of every id, species, position, velocity and attribute after the last whole step. It
  /// matches the one that `shoal run` prints.
  [[nodiscard]] std::uint64_t state_hash() const;
  /// The swarm's order and shape at the last whole step: those with these names, or else all.
  [[nodiscard]] std::vector<Measurement> measure(std::span<const std::string> names = {}) const;
  /// Likely mistakes in the scene, and problems that arose during the steps so far.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// Those of them that no earlier call has returned.
  std::vector<std::string> new_warnings();

  // Editing the scene, from the next step on

  /// The scene, with the edits so far.
  [[nodiscard]] Scene scene() const;
  /// Changes a key as `Scene::set` does. Counts and the number of dimensions cannot change.
  void set(std::string_view path, double value);
  void set(std::string_view path, std::string_view value);
  /// Adds or removes a behavior, a target or any other repeated table, as in `Scene`.
  void add_table(std::string_view section, std::string_view keys);
  void remove_table(std::string_view section, std::string_view name);
  /// Applies an edited scene with as many dimensions, adding or removing agents to match its
  /// counts.
  void edit(const Scene& scene);

  /// Sets the position of a [[target]], in place of any keyframes.
  void move_target(std::string_view name, Vec3 position);

  /// `keys` are the lines of an [[obstacle]], such as "shape = 'box'\nsize = 2". The next step
  /// moves any agents that it covers to the nearest free space.
  void add_obstacle(std::string_view name, std::string_view keys);
  /// Adds an obstacle from an in-memory mesh, which is copied. Each three indices form a triangle.
  void add_obstacle(std::string_view name, std::span<const Vec3> vertices,
                    std::span<const std::uint32_t> indices, std::string_view keys = {});
  /// The obstacle sweeps to the new pose during the next step, or over the next `advance` that
  /// steps, and pushes agents at its true speed. One added since the last step is teleported
  /// instead.
  void move_obstacle(std::string_view name, Vec3 position, std::optional<Quat> rotation = {});
  /// The obstacle appears there at rest in the next step. Agents that it covers move to the nearest
  /// free space.
  void teleport_obstacle(std::string_view name, Vec3 position, std::optional<Quat> rotation = {});
  void remove_obstacle(std::string_view name);

  // Changing agents

  /// Adds agents in their species' spawn shape, clear of the obstacles, and returns their ids.
  /// `center` moves the shape.
  std::vector<std::uint32_t> spawn(std::string_view species, std::size_t count,
                                   std::optional<Vec3> center = {});
  /// Adds an agent at each position, which must not be within a solid or outside the walls. A mesh
  /// is solid only with `contains = false`. With no velocities they start at rest.
  std::vector<std::uint32_t> spawn(std::string_view species, std::span<const Vec3> positions,
                                   std::span<const Vec3> velocities = {});
  /// Ignores the ids of agents that have died.
  void remove(std::span<const std::uint32_t> ids);

  /// These take a value for each id, and each must be alive. Positions must be free, as in `spawn`.
  /// A new velocity also sets the heading.
  void set_positions(std::span<const std::uint32_t> ids, std::span<const Vec3> positions);
  void set_local_positions(std::span<const std::uint32_t> ids, std::span<const Vec3> positions);
  void set_velocities(std::span<const std::uint32_t> ids, std::span<const Vec3> velocities);
  void set_attribute(std::string_view name, std::span<const std::uint32_t> ids,
                     std::span<const float> values);
  /// These take a value for each agent. One that is unchanged stays exactly as it is, also between
  /// two steps.
  void set_local_positions(std::span<const Vec3> positions);
  void set_velocities(std::span<const Vec3> velocities);
  void set_attribute(std::string_view name, std::span<const float> values);

  /// Adds an acceleration to each of these agents for some `seconds`: at least one step, and
  /// indefinitely if that is infinite. It replaces those of an earlier call, and skips the dead.
  void accelerate(std::span<const std::uint32_t> ids, std::span<const Vec3> accelerations,
                  double seconds = 0);

  // Reading agents

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] bool is_alive(std::uint32_t id) const;
  /// A living agent's index in the spans below.
  [[nodiscard]] std::size_t index_of(std::uint32_t id) const;

  /// Zero, unless the world is far from zero for its size. Then it is the world's center.
  [[nodiscard]] std::array<double, 3> origin() const;

  /// These spans have one element per agent, in id order. They are valid until the next call that
  /// changes the simulation.
  [[nodiscard]] std::span<const std::uint32_t> ids() const;
  [[nodiscard]] std::span<const Vec3> positions() const;
  /// The positions relative to `origin()`. Unlike `positions()`, they lose no precision in a world
  /// that is far from zero.
  [[nodiscard]] std::span<const Vec3> local_positions() const;
  [[nodiscard]] std::span<const Vec3> velocities() const;
  /// Indices into `species_names()`.
  [[nodiscard]] std::span<const std::uint16_t> species() const;
  /// Each rotates a model's +z to the agent's forward and its +y to the agent's up. Dots have no
  /// orientation, so this and `phases` throw unless some species has another `model`.
  [[nodiscard]] std::span<const Quat> orientations() const;
  /// The phase of each agent's wing or tail cycle, in [0, 1).
  [[nodiscard]] std::span<const float> phases() const;
  /// Each agent's size factor, from 1 down to 0. Empty unless a species has `shrink`.
  [[nodiscard]] std::span<const float> scales() const;
  /// The values of an [[attribute]] at the step that ends at or after `time()`.
  [[nodiscard]] std::span<const float> attribute(std::string_view name) const;
  /// Any column that this scene has, such as "position", "heading", "state" or an attribute.
  [[nodiscard]] ColumnView column(std::string_view name) const;
  /// Where the agents would be if the world did not wrap. A wrapping one needs `world.unwrap`.
  [[nodiscard]] std::vector<std::array<double, 3>> unwrapped_positions() const;

  [[nodiscard]] std::vector<std::string> species_names() const;
  [[nodiscard]] std::vector<std::string> attribute_names() const;

  /// Meshes, colors, the camera and each agent's transform, for a renderer of your own.
  Looks& looks();

  // Queries. They reach across the sides of a wrapping world, and `species` limits them to one. The
  // first after a change sorts the agents, and later ones visit only those nearby.

  /// The agents whose centers are within `radius`, in id order.
  [[nodiscard]] std::vector<Neighbor> query_ball(Vec3 center, double radius,
                                                 std::string_view species = {}) const;
  /// The `k` nearest, or all if there are fewer, nearest first.
  [[nodiscard]] std::vector<Neighbor> query_nearest(Vec3 point, std::size_t k,
                                                    std::string_view species = {}) const;
  [[nodiscard]] std::optional<RayHit> raycast(const Ray& ray) const;
  /// Each pair of agents that are closer than `radius`, once, in ascending order.
  [[nodiscard]] std::vector<Pair> pairs(double radius) const;

  // Events

  /// Records these kinds from now on: a sum of `EventKind`. At first it records none.
  void record_events(int kinds = kAllEvents);
  /// Those that have not been taken, oldest first. It throws if none are recorded.
  [[nodiscard]] std::span<const Event> peek_events() const;
  std::vector<Event> take_events();

  // Rollback and checkpoints

  /// The scene, the agents and the clock, as plain bytes. They can be stored, and restored on any
  /// platform by this release or a later one. They do not hold the scene's files or assets.
  [[nodiscard]] std::vector<std::byte> snapshot() const;
  /// Returns the size of a snapshot, and writes it if it fits.
  [[nodiscard]] std::size_t snapshot(std::span<std::byte> out) const;
  /// Restores a snapshot of this or another simulation, and drops the events that were not taken.
  void restore(std::span<const std::byte> snapshot);
  /// An independent simulation in the same state, with the same options.
  [[nodiscard]] Simulation copy() const;

  /// Writes a checkpoint, for `load` or `shoal run --resume`. If the file holds one that is further
  /// along, that is kept beside it, and the result is a warning that says so.
  std::optional<std::string> save(const std::filesystem::path& file) const;  // NOLINT(*-nodiscard)
  void save(std::ostream& stream) const;
  /// Resumes from a checkpoint, with the scene stored in it.
  static Simulation load(const std::filesystem::path& file, const Options& options = {});
  static Simulation load(std::istream& stream, const std::string& name,
                         const Options& options = {});
  /// The files and meshes that differ from when its checkpoint was written. Each is returned once.
  std::vector<std::string> changed_inputs();

 private:
  friend struct api::Access;
  struct Impl;
  explicit Simulation(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace shoal
