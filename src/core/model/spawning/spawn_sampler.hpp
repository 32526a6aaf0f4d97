#pragma once

#include <cstdint>
#include <optional>

#include "core/geometry/surface_sampler.hpp"
#include "core/model/spawning/free_space.hpp"
#include "core/model/state/state.hpp"
#include "core/model/step/motion_data.hpp"

namespace shoal::core {

/// One agent to be spawned.
struct SpawnRequest {
  std::uint32_t id = 0;
  SpeciesId species = 0;
  Vec3d center;                              ///< of the spawn shape
  Vec3d inherited_velocity;                  ///< added to its initial velocity
  std::optional<std::int64_t> spiral_index;  ///< if empty, a random one
};

/// Rejection-samples positions in a spawn shape that are inside the walls and clear of obstacles.
/// Each result depends only on the seed, the request and the obstacles.
class SpawnSampler {
 public:
  /// A species must get all its agents, so it makes many attempts. An emitter may pass through an
  /// obstacle, so it gives up early.
  enum class Source { kSpecies, kEmitter };

  /// `mesh_sampler` is null unless the shape is a mesh. `sides` has those of the meshes' free sides
  /// that are already chosen, and gets the others. It may be null.
  SpawnSampler(const Scene& scene, const Model& model, const CollisionWorld& collision_world,
               const SpawnConfig& spawn, const SurfaceSampler* mesh_sampler, Source source,
               FreeSides* sides = nullptr);

  [[nodiscard]] const FreeSpace& space() const { return space_; }

  /// What left no room for the body: an obstacle, or null for the walls.
  using Blocker = const Table*;
  /// Writes the id, species, position and velocity of agent `i`, or returns what blocked it.
  [[nodiscard]] std::optional<Blocker> place(const SpawnRequest& request, State& state,
                                             std::size_t i) const;

 private:
  std::int64_t random_spiral_index(Random& random) const;
  std::optional<SurfacePoint> sample_within_walls(const Vec3d& center, std::int64_t k,
                                                  double body_radius, Random& random) const;
  std::optional<Vec3d> escape_direction(const SurfacePoint& point_sample, int attempt,
                                        Random& random) const;
  [[nodiscard]] Blocker obstacle_at(const Vec3d& position, double body_radius) const;
  Vec3d initial_velocity(const SpawnRequest& request, const SurfacePoint& point_sample,
                         Random& random) const;

  const Model& model_;
  MotionData motion_;
  SpawnConfig spawn_;
  const SurfaceSampler* mesh_sampler_;
  Source source_;
  int max_attempts_ = source_ == Source::kSpecies ? 20000 : 32;
  FreeSpace space_;
  RandomKey position_key_{model_.world.seed, "spawn"};
  RandomKey heading_key_{model_.world.seed, "heading"};
};

}  // namespace shoal::core
