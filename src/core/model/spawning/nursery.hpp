#pragma once

#include <cstdint>
#include <optional>

#include "core/geometry/scatter.hpp"
#include "core/model/spawning/free_space.hpp"
#include "core/model/motion.hpp"
#include "core/model/state/state.hpp"

namespace shoal::core {

/// One agent to be spawned.
struct Birth {
  std::uint32_t id = 0;
  SpeciesId species = 0;
  Point center;                       ///< of the spawn shape
  Point drift;                        ///< added to its initial velocity
  std::optional<std::int64_t> point;  ///< if empty, a random one
};

/// Rejection-samples positions in a spawn shape that are inside the walls and clear of obstacles.
/// Each result depends only on the seed, the request and the obstacles.
class Nursery {
 public:
  /// A species must get all its agents, so it makes many attempts. An emitter may pass through an
  /// obstacle, so it gives up early, and never infers that a mesh is a container.
  enum class Parent { kSpecies, kEmitter };

  /// `mesh_sampler` is null unless the shape is a mesh.
  Nursery(const Scene& scene, const Model& model, const Set& set, const Spawn& spawn,
          const Scatter* scatter, Parent parent);

  /// What left no room for the body: an obstacle, or null for the walls.
  using Hindrance = const Table*;
  /// Writes the id, species, position and velocity of agent `i`, or returns what blocked it.
  [[nodiscard]] std::optional<Hindrance> bear(const Birth& birth, State& state,
                                              std::size_t i) const;

 private:
  std::int64_t any_point(Random& random) const;
  std::optional<Spot> within_walls(const Point& center, std::int64_t k, double body,
                                   Random& random) const;
  std::optional<Point> way_clear(const Spot& spot, int attempt, Random& random) const;
  [[nodiscard]] Hindrance obstacle_at(const Point& place, double body) const;
  Point velocity_of(const Birth& birth, const Spot& spot, Random& random) const;

  const Model& model_;
  MotionData motion_;
  Spawn spawn_;
  const Scatter* scatter_;
  Parent parent_;
  int tries_ = parent_ == Parent::kSpecies ? 20000 : 32;
  FreeSpace space_;
  RandomKey place_key_{model_.world.seed, "spawn"};
  RandomKey heading_key_{model_.world.seed, "heading"};
};

}  // namespace shoal::core
