#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shoal/options.hpp"
#include "shoal/scene.hpp"
#include "shoal/vec3.hpp"

namespace shoal {

/// A scene in motion. Use each simulation from one thread at a time.
class Simulation {
 public:
  /// Spawns the agents and runs the warm-up, so it starts at time 0. Throws `InputError`.
  explicit Simulation(const Scene& scene, const Options& options = {});
  Simulation(Simulation&&) noexcept;
  Simulation& operator=(Simulation&&) noexcept;
  ~Simulation();

  /// Takes fixed steps. If an agent diverges, throws `Error` and stays at the step before.
  void step(std::int64_t count = 1);

  /// Changes a key from the next step on, as `Scene::set` does. Counts and the number of
  /// dimensions cannot change. A refused edit leaves the simulation as it was.
  void set(std::string_view path, double value);
  void set(std::string_view path, std::string_view value);

  /// Simulated seconds since the end of the warm-up.
  [[nodiscard]] double time() const;

  /// One element for each agent, in id order. They are valid until the next `step` or `set`.
  [[nodiscard]] std::span<const std::uint32_t> ids() const;
  [[nodiscard]] std::span<const Vec3> positions() const;
  [[nodiscard]] std::span<const Vec3> velocities() const;
  /// Indices into `species_names()`.
  [[nodiscard]] std::span<const std::uint16_t> species() const;
  [[nodiscard]] std::vector<std::string> species_names() const;

  /// Covers every id, species, position and velocity. `shoal run` prints the same one.
  [[nodiscard]] std::uint64_t state_hash() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace shoal
