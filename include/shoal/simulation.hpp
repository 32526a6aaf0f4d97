#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shoal/options.hpp"
#include "shoal/pair.hpp"
#include "shoal/quat.hpp"
#include "shoal/scene.hpp"
#include "shoal/vec3.hpp"

namespace shoal {

namespace core {
struct Access;
}

/// A running simulation of a scene. Use each simulation from one thread at a time.
///
/// On bad input, any method throws `InputError` and leaves the simulation unchanged.
class Simulation {
 public:
  /// Loads the scene's files, spawns the agents and runs the warm-up, so it starts at time 0.
  explicit Simulation(const Scene& scene, const Options& options = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// Takes fixed steps. If an agent diverges, throws `Error` and stays at the last good step.
  void step(std::int64_t count = 1);
  /// Advances by a frame's time with a fixed-step accumulator, and interpolates the agents to
  /// `time()`. Motion is smooth, and the steps are the same at any frame rate.
  void advance(double seconds);

  /// Changes a key from the next step on, as `Scene::set` does. Counts and the number of
  /// dimensions cannot change.
  void set(std::string_view path, double value);
  void set(std::string_view path, std::string_view value);

  /// Adds agents in their species' spawn shape, clear of the obstacles, and returns their ids.
  /// `center` moves the shape. No id is ever used twice.
  std::vector<std::uint32_t> spawn(std::string_view species, std::size_t count,
                                   std::optional<Vec3> center = {});
  /// Adds an agent at each position, which must not be within a solid or outside the walls. A mesh
  /// is solid only with `contains = false`. With no velocities they start at rest.
  std::vector<std::uint32_t> spawn(std::string_view species, std::span<const Vec3> positions,
                                   std::span<const Vec3> velocities = {});
  void remove(std::span<const std::uint32_t> ids);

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
  void remove_obstacle(std::string_view name);

  /// Simulated seconds since the end of the warm-up.
  [[nodiscard]] double time() const;

  /// Zero, unless the world is far from zero for its size. Then it is the world's center.
  [[nodiscard]] std::array<double, 3> origin() const;

  /// These spans have one element per agent, in id order. They are valid until the next `step`,
  /// `advance`, `set`, `spawn` or `remove`.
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
  /// Takes one value for each agent.
  void set_attribute(std::string_view name, std::span<const float> values);

  /// Where the agents would be if the world did not wrap. A wrapping one needs `world.unwrap`.
  [[nodiscard]] std::vector<std::array<double, 3>> unwrapped_positions() const;
  /// Each pair of agents that are closer than `radius`, once, in ascending order.
  [[nodiscard]] std::vector<Pair> pairs(double radius) const;

  [[nodiscard]] std::vector<std::string> species_names() const;
  [[nodiscard]] std::vector<std::string> attribute_names() const;
  /// Likely mistakes in the scene, and problems that arose during the steps so far.
  [[nodiscard]] std::vector<std::string> warnings() const;

  /// A hash of every id, species, position, velocity and attribute after the last whole step. It
  /// matches the one that `shoal run` prints.
  [[nodiscard]] std::uint64_t state_hash() const;

 private:
  friend struct core::Access;
  struct Impl;
  explicit Simulation(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace shoal
