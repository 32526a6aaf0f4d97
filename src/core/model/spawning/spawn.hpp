#pragma once

#include "core/geometry/scatter.hpp"
#include "core/geometry/set.hpp"
#include "core/scene/scene.hpp"
#include "core/model/state/state.hpp"

namespace shoal::core {

/// One sampler per table of a section. Null where the spawn shape is not a mesh.
using Scatters = std::vector<std::unique_ptr<const Scatter>>;

/// The agents at the start of the warm-up, with ids from 0 in species order. Each depends only on
/// the seed, its id, its species and the obstacles.
State spawn(const Scene& scene, const Model& model, const Set& set, const Scatters& scatters,
            const Workers& workers);

/// Agents to add to a running simulation, in their species' spawn shape.
struct Brood {
  SpeciesId species = 0;
  std::uint32_t first_id = 0;
  std::size_t count = 0;
  std::optional<Point> center;  ///< overrides the shape's center
};

/// The result has only ids, species, positions and velocities.
State spawn_more(const Scene& scene, const Model& model, const Set& set, const Scatters& scatters,
                 const Brood& brood);

/// Adapts a state from another model, or from a file: adds the columns that this model needs, drops
/// the others, raises `next_id` above every id, and wraps positions into a periodic box.
void conform(State& state, const Model& model);

}  // namespace shoal::core
