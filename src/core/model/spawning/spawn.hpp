#pragma once

#include <set>
#include "core/geometry/collision_world.hpp"
#include "core/geometry/surface_sampler.hpp"
#include "core/model/state/state.hpp"
#include "core/scene/scene.hpp"

namespace shoal::core {

/// One sampler per table of a section. Null where the spawn shape is not a mesh.
using SurfaceSamplers = std::vector<std::unique_ptr<const SurfaceSampler>>;

/// The agents at the start of the warm-up, with ids from 0 in species order. Each depends only on
/// the seed, its id, its species and the obstacles. `notes` gets `FreeSpace::room_notes`.
State spawn(const Scene& scene, const Model& model, const CollisionWorld& collision_world,
            const SurfaceSamplers& mesh_samplers, const ThreadPool& workers,
            std::set<std::string>& notes);

/// Agents to add to a running simulation, in their species' spawn shape.
struct SpawnBatch {
  SpeciesId species = 0;
  std::uint32_t first_id = 0;
  std::size_t count = 0;
  std::optional<Vec3d> center;  ///< overrides the shape's center
};

/// The result has only ids, species, positions and velocities.
State spawn_batch(const Scene& scene, const Model& model, const CollisionWorld& collision_world,
                  const SurfaceSamplers& mesh_samplers, const SpawnBatch& batch);

/// Adapts a state from another model, or from a file: adds the columns that this model needs, drops
/// the others, raises `next_id` above every id, and wraps positions into a periodic box.
void fit_columns(State& state, const Model& model);

}  // namespace shoal::core
