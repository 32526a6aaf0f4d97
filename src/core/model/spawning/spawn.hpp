#pragma once

#include "core/geometry/scatter.hpp"
#include "core/geometry/set.hpp"
#include "core/scene/scene.hpp"
#include "core/model/state/state.hpp"

namespace shoal::core {

/// The mesh of each table of a section. Null for those whose shape is another.
using Scatters = std::vector<std::unique_ptr<const Scatter>>;

/// The agents at the start of the warm-up, with ids from 0 in the order of the species. Each
/// depends only on the seed, its id, its species and the set.
State spawn(const Scene& scene, const Model& model, const Set& set, const Scatters& scatters,
            const Workers& workers);

/// Agents that join a running take, in their species' spawn shape.
struct Brood {
  SpeciesId species = 0;
  std::uint32_t first_id = 0;
  std::size_t count = 0;
  std::optional<Point> center;  ///< in place of the shape's own
};

/// They have only ids, species, positions and velocities.
State spawn_more(const Scene& scene, const Model& model, const Set& set, const Scatters& scatters,
                 const Brood& brood);

/// Readies a state that was made for other rules, or read from a table: adds the columns that the
/// model needs, drops the others, keeps `next_id` above every id, and brings agents round into a
/// wrapping box.
void conform(State& state, const Model& model);

}  // namespace shoal::core
